//! Cocos effects, materials, chunks and `.meta` files.

#![no_main]

pixelproof_fuzz::target!("main.effect");
