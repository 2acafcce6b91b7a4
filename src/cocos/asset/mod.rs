//! The files of a Cocos project, read as far as their outer format.

pub mod blocks;
pub mod data;
pub mod images;
pub mod material;
pub mod project;
