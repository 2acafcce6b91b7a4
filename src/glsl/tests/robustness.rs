//! No text may panic, overflow the stack or hang the compiler.

use fastrand::Rng;

use super::{Stage, error, program, run, shader};
use crate::glsl::limits::NESTING;

const BUSY: &str = "
#define MIX(a, b) ( a * 0.5 + b )
struct S { vec2 p [ 2 ] ; int n ; } ; uniform S s ; uniform sampler2D t ;
const int N = 3 ; uniform Block { mat3 m ; } block ;
float f ( inout vec3 v , int n ) {
    for ( int i = 0 ; i < n ; i ++ ) { if ( v [ i ] > 1.0 ) return v . x ; v . zy *= s . p [ i ] ; }
    switch ( n ) { case N : v = block . m * v ; break ; default : discard ; }
    return n > 1 && x < 2.0 ? MIX ( x , dFdx ( x ) ) : float [ 2 ] ( 1.0 , x ) [ n ] ;
}
void main ( ) { vec3 v = texture ( t , vec2 ( x ) ) . rgb ; o = vec4 ( f ( v , s . n ) , v ) ; }";

#[test]
fn damaged_shaders_compile_or_give_an_error() {
    let text = format!("#version 300 es\nprecision highp float ; in float x ; out vec4 o ; {BUSY}");
    program(&text, Stage::Fragment).unwrap();
    let words: Vec<_> = text.split(' ').collect();
    let mut random = Rng::with_seed(7);
    let mut survivors = 0;
    for _ in 0..4000 {
        let mut damaged = words.clone();
        let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
        match random.u8(..4) {
            0 => damaged.truncate(at),
            1 => drop(damaged.remove(at)),
            2 => damaged.insert(at, other),
            _ => damaged[at] = other,
        }
        survivors += usize::from(program(&damaged.join(" "), Stage::Fragment).is_ok());
    }
    assert!(survivors > 20, "only {survivors} got as far as lowering");
}

#[test]
fn encodings_and_comments_change_nothing() {
    let clean = shader("#define GAIN \\\n 2.0", "o = vec4(x * GAIN, __LINE__, 0, 0);");
    let commented = clean.replace("float;", "float;\t/* 颜色 */").replace("o;", "o; // 输出");
    let messy = format!("\u{feff}{}", commented.replace('\n', "\r\n"));
    assert_eq!([run(&clean, &[3.0]), run(&messy, &[3.0])], [[[6.0, 5.0, 0.0, 0.0]]; 2]);
}

#[test]
fn nesting_works_up_to_its_limit_and_is_refused_beyond() {
    let forms = [
        ("(", "x", ")"),
        ("abs(", "x", ")"),
        ("- ", "x", ""),
        ("", "x", " + x"),
        ("x > 0.0 ? x : ", "x", ""),
        ("SAME(", "x", ")"),
        ("if (x > 0.0) ", "o.x = x", ""),
        ("while (o.x != x) ", "o.x = x", ""),
    ];
    for (before, middle, after) in forms {
        let text = |depth| {
            let nested = format!("{}{middle}{}", before.repeat(depth), after.repeat(depth));
            shader("#define SAME(v) v", &format!("o = vec4(0); {nested};"))
        };
        run(&text(NESTING - 8), &[1.0]);
        let error = error(&text(NESTING * 4), Stage::Fragment);
        assert!(error.contains("nested"), "{before}");
    }
}

#[test]
fn growth_is_refused_at_a_stated_limit() {
    let chain = |length: usize, first: &str, link: &str| {
        let links = (1..length)
            .map(|n| link.replace('@', &n.to_string()).replace('$', &(n - 1).to_string()));
        first.to_owned() + &links.collect::<String>()
    };
    let cases = [
        (
            chain(40, "#define M0 x,\n", "#define M@ M$ M$\n"),
            "M39 x;",
            "macros expand to more than",
        ),
        (chain(40, "void f0() { o *= x; }", "void f@() { f$(); f$(); }"), "f39();", "operations"),
        (
            chain(40, "void f0() { int a[60000]; }", "void f@() { f$(); f$(); }"),
            "f39();",
            "copies more than",
        ),
        (chain(2000, "void f0() {}", "void f@() { f$(); }"), "f1999();", "nested more than"),
        (chain(40, "struct S0 { int a; };", "struct S@ { S$ a; };"), "", "structs are nested"),
        ("mat4 a[2000000000];".to_owned(), "", "holds more than"),
        ("uniform float a[40000], b[40000];".to_owned(), "", "outputs hold more than"),
        (chain(2000, "struct S { int a0", ", a@") + "; };", "", "more than 1024 members"),
        (format!("int {};", "a".repeat(2000)), "", "longer than 1024 characters"),
    ];
    for (globals, main, expected) in cases {
        let error = error(&shader(&globals, main), Stage::Fragment);
        assert!(error.contains(expected), "{}", error.lines().next().unwrap());
    }
}
