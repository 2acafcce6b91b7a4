//! GLSL, from the lexer to a frame.

#![no_main]

pixelproof_fuzz::target!("main.frag");
