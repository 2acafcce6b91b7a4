//! Checks uniform blocks, and records their layout for the linker.

use super::Checker;
use super::scopes::Symbol;
use crate::glsl::Result;
use crate::glsl::syntax::ast::{Qualifiers, UniformBlock};
use crate::glsl::tree::{Block, BlockMember, Role};
use crate::glsl::types::Member;

const BLOCK_QUALIFIERS: [&str; 4] = ["uniform", "row_major", "column_major", "std140"];
const MEMBER_QUALIFIERS: &[&str] = BLOCK_QUALIFIERS.split_at(3).0;

impl<'a> Checker<'a> {
    /// Applies `layout(row_major) uniform;`.
    pub(super) fn set_default_layout(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        self.check_block_qualifiers(qualifiers)?;
        self.is_row_major = is_row_major(qualifiers, self.is_row_major);
        Ok(())
    }

    fn check_block_qualifiers(&self, qualifiers: &Qualifiers) -> Result<()> {
        if let Some(precision) = qualifiers.precision {
            return Err(self.error(precision.span, "a uniform block has no precision"));
        }
        let mut words = qualifiers.layout.iter().map(|(word, _)| word);
        if let Some(word) = words.find(|word| matches!(word.text, "shared" | "packed")) {
            let message = format!("WebGL 2 does not allow the `{}` layout", word.text);
            return Err(self.error(word.span, message).help("use `std140`"));
        }
        self.allow_only(qualifiers, &BLOCK_QUALIFIERS, "a uniform block")
    }

    pub(super) fn uniform_block(&mut self, block: &UniformBlock<'a>) -> Result<()> {
        self.check_block_qualifiers(&block.qualifiers)?;
        self.declare(&block.name, Symbol::Block)?;
        let members = self.members(&block.members, |checker, qualifiers| {
            checker.allow_only(qualifiers, MEMBER_QUALIFIERS, "a block's member")
        })?;
        if members.iter().any(|member| member.ty.contents().has_sampler) {
            return Err(self.error(block.name.span, "a uniform block cannot hold a sampler"));
        }
        self.record_block(block, &members);
        let Some(instance) = &block.instance else {
            let declarators = block.members.iter().flat_map(|group| &group.declarators);
            for (declarator, Member { ty, precision, .. }) in declarators.zip(members) {
                self.declare_variable(&declarator.name, ty, precision, Role::Uniform)?;
            }
            return Ok(());
        };
        if let Some(value) = &instance.initializer {
            return Err(self.error(value.span, "a uniform block cannot have an initialiser"));
        }
        let mut ty = self.new_struct(block.name.text, members, block.name.span)?;
        if let Some(size) = &instance.array {
            ty = self.array_of(&ty, size, None)?;
        }
        let role = Role::BlockInstance { block: block.name.text.to_owned() };
        self.declare_variable(&instance.name, ty, None, role).map(drop)
    }

    fn record_block(&mut self, block: &UniformBlock, members: &[Member]) {
        let default = is_row_major(&block.qualifiers, self.is_row_major);
        let orders = block.members.iter().flat_map(|group| {
            std::iter::repeat_n(is_row_major(&group.qualifiers, default), group.declarators.len())
        });
        let members = members.iter().zip(orders).map(|(member, is_row_major)| BlockMember {
            name: member.name.clone(),
            is_row_major: is_row_major && member.ty.contents().has_matrix,
        });
        self.unit.blocks.push(Block {
            name: block.name.text.to_owned(),
            span: block.name.span,
            has_instance_name: block.instance.is_some(),
            is_row_major: default,
            members: members.collect(),
        });
    }
}

/// The last matrix order in `qualifiers` overrides `default`.
fn is_row_major(qualifiers: &Qualifiers, default: bool) -> bool {
    let mut words = qualifiers.layout.iter().map(|(word, _)| word.text);
    words.rfind(|word| word.ends_with("_major")).map_or(default, |word| word == "row_major")
}
