use super::*;

const LIBRARY: &str = r#"
group arithmetic "Values of several types"
    case scale
        version 300 es
        values {
            input ivec2 count = [ ivec2(1, -2) | ivec2(3, 4) ];
            input mat2 basis = mat2(1.0, 0.0, 0.5, 2.0);
            output vec2 sum = [ vec2(0.0, -4.0) | vec2(5.0, 8.0) ];
            output bool is_odd = true;
        }
        both ""
            #version 300 es
            precision highp float;
            ${DECLARATIONS}
            void main() {
                ${SETUP}
                sum = basis * vec2(count);
                is_odd = count.x % 2 == 1;
                ${OUTPUT}
            }
        ""
    end
end
# A comment.
case undeclared
    expect compile_fail
    both ""
        void main() { ${POSITION_FRAG_COLOR} = missing; }
    ""
end
case varying_type
    expect link_fail
    vertex ""
        varying vec2 shade; void main() {}
    ""
    fragment ""
        varying lowp vec3 shade; void main() {}
    ""
end
case depth
    require extension { "GL_EXT_frag_depth" } in { fragment }
    both ""
        void main() { gl_FragDepthEXT = 0.5; }
    ""
end
"#;

fn run_library(text: &str) -> (u8, String) {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("own.test"), text).unwrap();
    let mut output = Vec::new();
    let status = run_directory(directory.path(), &mut output);
    (status, String::from_utf8(output).unwrap())
}

#[test]
fn correct_library_passes_and_lists_skipped_cases() {
    let (status, output) = run_library(LIBRARY);
    assert_eq!(status, 0, "{output}");
    assert!(output.contains("5 passed, 0 failed, 2 skipped"), "{output}");
    assert!(output.contains("depth_fragment needs GL_EXT_frag_depth"), "{output}");
}

#[test]
fn each_unmet_expectation_fails() {
    for (original, replacement, expected) in [
        ("vec2(5.0, 8.0)", "vec2(5.0, 9.0)", "scale_vertex\nvalue row 2 of 2 drew [0, 0, 0, 255]"),
        ("is_odd = true", "is_odd = false", "scale_fragment\nvalue row 1 of 2"),
        ("${OUTPUT}", "", "scale_fragment\nvalue row 1 of 2"),
        ("= missing", "= vec4(1)", "undeclared_vertex\nexpected a compile error"),
        ("lowp vec3", "lowp vec2", "varying_type\nexpected a link error"),
        ("lowp vec3", "lowp vec5", "varying_type\nerror: unknown type"),
    ] {
        let (status, output) = run_library(&LIBRARY.replace(original, replacement));
        assert!(status == 1 && output.contains(expected), "{replacement}: {output}");
    }
}

#[test]
fn empty_or_malformed_library_is_an_error() {
    assert_eq!(run_library("# No cases.").0, 2);
    assert_eq!(run_library(&LIBRARY.replace("link_fail", "link_failure")).0, 2);
    let message = parse::parse_cases("case a\nexpect nothing").unwrap_err();
    assert_eq!(message, "line 2: unknown expectation `nothing`");
}

#[test]
fn truncated_case_is_a_parse_error() {
    let group_end = LIBRARY.find("end\n# A comment").unwrap() + "end".len();
    for length in 2..group_end {
        assert!(parse::parse_cases(&LIBRARY[..length]).is_err(), "{}", &LIBRARY[..length]);
    }
}
