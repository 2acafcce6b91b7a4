//! Lanes that take different paths must each get what they would have got alone.

use fastrand::Rng;

use super::{Stage, program, run, run_as, shader};
use crate::program::{Exact, Ranges};

/// Runs `body` as `int f(int n)` for n from 0.
#[track_caller]
fn check(body: &str, expected: &[i32]) {
    let text = shader(&format!("int f(int n) {{ {body} }}"), "o = vec4(f(int(x)));");
    let inputs: Vec<_> = (0..expected.len()).map(|n| n as f32).collect();
    let results: Vec<_> = run(&text, &inputs).iter().map(|color| color[0] as i32).collect();
    assert_eq!(results, expected, "{body}");
}

#[test]
fn jumps_leave_only_their_own_lanes() {
    check(
        "if (n == 1) return 7; if (n > 1) { if (n == 2) return 8; n *= 10; } return n;",
        &[0, 7, 8, 30],
    );
    check(
        "int s = 0; for (int i = 0; i < n; i++) { if (i == 1) continue; s += i + 1; } return s;",
        &[0, 1, 1, 4, 8],
    );
    check("int i; for (i = 0; i < 4; i++) if (i == n) break; return i;", &[0, 1, 2, 3, 4, 4]);
    check("int i; for (i = 0; i < 400; i++) if (i == n) break; return i;", &[0, 1, 2, 3, 4, 5]);
    check(
        "for (int i = 1; ; i++) for (int j = 0; j < i; j++) if (i * j > n) return i * 10 + j;",
        &[21, 21, 31, 32],
    );
    check(
        "int s = 0; do { s++; if (s < 2) continue; n--; } while (n > 0); return s;",
        &[1, 2, 3, 4],
    );
    check("int s = 0; while (bool more = n-- > 0) s += 2; return s * 10 + n;", &[-1, 19, 39]);
    check("int s = 0; for (int i = 0; i < 3; i++) { s++; if (s <= n) i--; } return s;", &[3, 4, 5]);
    check(
        "int s = 0; switch (n) { case 1: s += 1; default: s += 10; case 2: s += 100; break; case 3: return 5; } return s;",
        &[110, 111, 100, 5, 110],
    );
    check(
        "int s = 0; for (int i = 0; i < 3; i++) { switch (i + n) { case 1: continue; case 2: break; case 3: s += 10; } s++; } return s;",
        &[2, 12, 13, 13, 3],
    );
}

#[test]
fn a_counter_goes_on_after_whole_groups_have_left() {
    let step = |i: i32| [3, 1, 4, 1, 5, 9, 2, 6, 5, 8][(i * i % 10) as usize] + i;
    let expected: Vec<_> = (0..200).map(|n| (0..n / 8).map(step).sum()).collect();
    check(
        "int digits[10] = int[](3, 1, 4, 1, 5, 9, 2, 6, 5, 8); int s = 0;
         for (int i = 0; i < n / 8; i++) s += digits[i * i % 10] + i; return s;",
        &expected,
    );
    // So long a loop is finished one group at a time.
    let expected: Vec<_> = (0..130).map(|n| (0..9000 + n).map(|i| i & 3).sum()).collect();
    check("int s = 0; for (int i = 0; i < 9000 + n; i++) s += i & 3; return s;", &expected);
}

#[test]
fn an_endless_loop_is_named_unless_discard_ends_it() {
    let text = shader("", "o = vec4(0);\nwhile (x > 0.0) o += 1.0;");
    let error = run_as(Exact, &text, &[0.0, 1.0]).unwrap_err().to_string();
    assert!(error.contains("still running") && error.contains("test.glsl:5:1"), "{error}");

    let unreached = shader("", "o = vec4(0); if (x < 0.0) while (true) o += 1.0;");
    assert_eq!(run(&unreached, &[1.0]), [[0.0; 4]]);
    run(&shader("", "o = vec4(0); while (true) if (++o.x > x) discard;"), &[1.0, 5.0]);
}

#[test]
fn a_return_that_is_certainly_not_taken_stays_out_of_the_range() {
    // At x = 0 a GPU's sine may have either sign, while `far` is certainly not called.
    let far = "float far() { return 100.0 + sin(cos(sin(cos(sin(x))))); }";
    let bodies = [
        "if (x < 5.0) { if (sin(x) < 0.0) return 2.0; if (x > 3.0) return far(); } return 4.0;",
        "if (x > 3.0) return far(); if (sin(x) < 0.0) return 2.0; return 4.0;",
        "if (sin(x) < 0.0) { if (x > 3.0) return far(); } else { return 2.0; } return 4.0;",
        "for (float i = 0.0; i <= x; i++) { if (x > 3.0) return far(); if (sin(x) < i) return 2.0; } return 4.0;",
    ];
    for body in bodies {
        let text = shader(&format!("{far} float f() {{ {body} }}"), "o = vec4(f());");
        for inputs in [&[0.0][..], &[0.0, 4.0]] {
            let range = run_as(Ranges::default(), &text, inputs).unwrap()[0][0];
            assert!((0.0..=2.0).contains(&range.low.0) && range.high.0 == 4.0, "{range:?}: {body}");
        }
    }
}

#[test]
fn a_float_counter_unrolls_to_plain_arithmetic() {
    let size = |main| program(&shader("", main), Stage::Fragment).unwrap().steps().len();
    assert_eq!(size("for (float t = 0.0; t < 0.95; t += 0.1) o = vec4(t);"), 1 + 2 * 10);
}

/// A random function body, and the same thing interpreted directly.
enum Statement {
    Mix(usize, usize),
    Jump(&'static str),
    If(usize, i32, Vec<Statement>, Vec<Statement>),
    /// Counts up to a constant, or else to the low bits of a variable.
    For(Result<i32, usize>, Vec<Statement>),
    Switch(usize, Vec<(Option<i32>, Vec<Statement>)>),
    Call(Vec<Statement>),
}

fn generate(random: &mut Rng, depth: u32, jumps: &[&'static str]) -> Vec<Statement> {
    let statement = |random: &mut Rng| {
        let (variable, inner) = (random.usize(..3), depth.saturating_sub(1));
        match random.u8(..if depth == 0 { 4 } else { 11 }) {
            0..3 => Statement::Mix(variable, random.usize(..3)),
            3 => Statement::Jump(jumps[random.usize(..jumps.len())]),
            4..7 => {
                let [then, otherwise] = [(); 2].map(|()| generate(random, inner, jumps));
                Statement::If(variable, 1 << random.u8(..4), then, otherwise)
            }
            7 | 8 => {
                let limit = [Ok(2), Ok(9), Err(variable)][random.usize(..3)];
                Statement::For(limit, generate(random, inner, &["return", "break", "continue"]))
            }
            9 => {
                let mut labels = [Some(0), Some(1), Some(2), None];
                random.shuffle(&mut labels);
                let jumps = [jumps, &["break"]].concat();
                let cases =
                    labels[..3].iter().map(|&label| (label, generate(random, inner, &jumps)));
                Statement::Switch(variable, cases.collect())
            }
            _ => Statement::Call(generate(random, inner, &["return"])),
        }
    };
    (0..random.usize(..4)).map(|_| statement(random)).collect()
}

/// Appends a function to `functions`, and returns a statement that calls it.
fn print_call(body: &[Statement], functions: &mut String) -> String {
    let (body, name) = (print(body, functions), functions.len());
    *functions += &format!("int f{name}(inout ivec3 v) {{ {body} return v.y; }}\n");
    format!("{{ int result = f{name}(v); v.z += result; }}")
}

fn print(statements: &[Statement], functions: &mut String) -> String {
    let one = |statement: &Statement| match statement {
        Statement::Mix(a, b) => format!("v[{a}] = (v[{a}] * 5 + v[{b}] + 1) % 251;"),
        Statement::Jump("return") => "return v.x;".to_owned(),
        Statement::Jump(word) => format!("{word};"),
        Statement::If(variable, bit, then, otherwise) => {
            let [then, otherwise] = [then, otherwise].map(|side| print(side, functions));
            format!("if ((v[{variable}] & {bit}) != 0) {then} else {otherwise}")
        }
        Statement::For(limit, body) => {
            let limit =
                limit.map_or_else(|variable| format!("(v[{variable}] & 3)"), |n| n.to_string());
            format!("for (int i = 0; i < {limit}; i++) {{ v.y += i; {} }}", print(body, functions))
        }
        Statement::Switch(variable, cases) => {
            let case = |(label, body): &(Option<i32>, Vec<Statement>)| {
                let label = label.map_or("default".to_owned(), |n| format!("case {n}"));
                format!("{label}: {}", print(body, functions))
            };
            format!(
                "switch (v[{variable}] & 3) {{ {} }}",
                cases.iter().map(case).collect::<String>()
            )
        }
        Statement::Call(body) => print_call(body, functions),
    };
    format!("{{ {} }}", statements.iter().map(one).collect::<String>())
}

fn interpret_call(body: &[Statement], v: &mut [i32; 3]) {
    let result = if interpret(body, v).is_err() { v[0] } else { v[1] };
    v[2] += result;
}

/// An `Err` is a jump on its way out.
fn interpret(statements: &[Statement], v: &mut [i32; 3]) -> Result<(), &'static str> {
    statements.iter().try_for_each(|statement| {
        match statement {
            Statement::Mix(a, b) => v[*a] = (v[*a] * 5 + v[*b] + 1) % 251,
            Statement::Jump(word) => return Err(*word),
            Statement::If(variable, bit, then, otherwise) => {
                interpret(if v[*variable] & bit != 0 { then } else { otherwise }, v)?;
            }
            Statement::For(limit, body) => {
                let mut i = 0;
                while i < limit.unwrap_or_else(|variable| v[variable] & 3) {
                    v[1] += i;
                    match interpret(body, v) {
                        Err("break") => break,
                        Err("return") => return Err("return"),
                        _ => i += 1,
                    }
                }
            }
            Statement::Switch(variable, cases) => {
                let find = |wanted| cases.iter().position(|(label, _)| *label == wanted);
                let first = find(Some(v[*variable] & 3)).or(find(None)).unwrap_or(cases.len());
                let outcome = cases[first..].iter().try_for_each(|(_, body)| interpret(body, v));
                outcome.or_else(|jump| if jump == "break" { Ok(()) } else { Err(jump) })?;
            }
            Statement::Call(body) => interpret_call(body, v),
        }
        Ok(())
    })
}

#[test]
fn random_control_flow_matches_a_plain_interpreter() {
    let inputs: Vec<_> = (0..12).map(|n| n as f32).collect();
    for seed in 0..400 {
        let body = generate(&mut Rng::with_seed(seed), 4, &["return"]);
        let mut functions = String::new();
        let call = print_call(&body, &mut functions);
        let text =
            shader(&functions, &format!("ivec3 v = ivec3(x, 3.0 * x, 2); {call} o = vec4(v, 0);"));
        let ranges = run_as(Ranges::default(), &text, &inputs).unwrap();
        for (n, color) in (0..).zip(run(&text, &inputs)) {
            let mut v = [n, 3 * n, 2];
            interpret_call(&body, &mut v);
            assert_eq!(color[..3], v.map(|value| value as f32), "x = {n} in\n{text}");
            // Nothing here is in doubt, so branches and loops must add no width.
            let bounds = ranges[n as usize].map(|range| (range.low.0, range.high.0));
            assert_eq!(bounds, color.map(|value| (value, value)), "x = {n} in\n{text}");
        }
    }
}
