//! Expands a case's templates into a program that draws white if every output is as expected.
//!
//! Integers and booleans cross stage boundaries as floats, as in dEQP. A mesh attribute has at
//! most four components, so a matrix input is assembled from one attribute for each column.

use super::parse::{Case, Storage, Templates, Value};

pub const POSITION: &str = "dEQP_Position";

/// dEQP's tolerance for floats.
const EPSILON: &str = "0.05";

impl Value {
    fn is_matrix(&self) -> bool {
        self.type_name.starts_with("mat")
    }

    fn is_float(&self) -> bool {
        self.is_matrix() || self.type_name == "float" || self.type_name.starts_with("vec")
    }

    /// The number of components in a scalar, a vector or one column of a matrix.
    pub fn get_column_size(&self) -> usize {
        self.type_name.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1) as usize
    }

    /// The float scalar or vector type of one column.
    fn get_column_type(&self) -> String {
        match self.get_column_size() {
            1 => "float".to_owned(),
            size => format!("vec{size}"),
        }
    }

    /// The expressions for the columns of `variable`, which has this value's type.
    fn list_columns(&self, variable: &str) -> Vec<String> {
        if !self.is_matrix() {
            return vec![variable.to_owned()];
        }
        let count = self.rows[0].len() / self.get_column_size();
        (0..count).map(|index| format!("{variable}[{index}]")).collect()
    }

    /// The name and type of the varying that carries this value.
    fn get_varying(&self) -> (String, String) {
        if self.is_float() {
            (self.name.clone(), self.type_name.clone())
        } else {
            (format!("v_{}", self.name), self.get_column_type())
        }
    }

    /// The attribute for each column of an input. A template reads a float input by its own name.
    pub fn list_attributes(&self, templates: &Templates) -> Vec<String> {
        let name = &self.name;
        if self.is_matrix() {
            let count = self.list_columns(name).len();
            (0..count).map(|index| format!("a_{name}_{index}")).collect()
        } else if self.is_float() && !matches!(templates, Templates::Fragment(_)) {
            vec![name.clone()]
        } else {
            vec![format!("a_{name}")]
        }
    }

    /// A boolean expression that compares `actual` with this output's reference uniform.
    fn generate_comparison(&self, actual: &str) -> String {
        let expected = format!("ref_{}", self.name);
        if !self.is_float() {
            return format!("{actual} == {expected}");
        }
        let pairs = self.list_columns(actual).into_iter().zip(self.list_columns(&expected));
        let comparisons = pairs.map(|(actual, expected)| {
            let error = format!("abs({actual} - {expected})");
            let tolerance = if self.is_matrix() {
                format!("{}({EPSILON})", self.get_column_type())
            } else {
                format!("{EPSILON} * abs({expected}) + {EPSILON}")
            };
            match self.get_column_size() {
                1 => format!("{error} <= {tolerance}"),
                _ => format!("all(lessThanEqual({error}, {tolerance}))"),
            }
        });
        comparisons.collect::<Vec<_>>().join(" && ")
    }
}

/// The text for the placeholders of one stage.
#[derive(Default)]
struct Substitutions {
    declarations: String,
    setup: String,
    output: String,
}

impl Substitutions {
    fn expand_template(&self, template: &str, result_variable: &str) -> String {
        let mut text = template
            .replace("${POSITION_FRAG_COLOR}", result_variable)
            .replace("${FRAG_COLOR}", result_variable);
        let single_line = self.declarations.replace('\n', " ");
        for prefix in ["", "VERTEX_", "FRAGMENT_"] {
            for (name, replacement) in [
                ("DECLARATIONS", &self.declarations),
                ("DECLARATIONS:single-line", &single_line),
                ("SETUP", &self.setup),
                ("OUTPUT", &self.output),
            ] {
                text = text.replace(&format!("${{{prefix}{name}}}"), replacement);
            }
        }
        text
    }
}

/// Returns the vertex and the fragment source of `case`.
pub fn generate_sources(case: &Case) -> [String; 2] {
    let generated = format!(
        "#version {}\nprecision highp float;\nprecision highp int;\n${{DECLARATIONS}}\n\
         void main() {{\n${{SETUP}}${{OUTPUT}}}}\n",
        if case.is_es300 { "300 es" } else { "100" }
    );
    let (vertex, fragment) = match &case.templates {
        Templates::Vertex(vertex) => (vertex, &generated),
        Templates::Fragment(fragment) => (&generated, fragment),
        Templates::Program { vertex, fragment } => (vertex, fragment),
    };
    let color = if case.is_es300 { "dEQP_FragColor" } else { "gl_FragColor" };
    [
        generate_vertex_code(case).expand_template(vertex, "gl_Position"),
        generate_fragment_code(case, color).expand_template(fragment, color),
    ]
}

fn generate_vertex_code(case: &Case) -> Substitutions {
    let (input, output) = if case.is_es300 { ("in", "out") } else { ("attribute", "varying") };
    let mut code = Substitutions {
        declarations: format!("{input} highp vec4 {POSITION};\n"),
        setup: String::new(),
        output: format!("gl_Position = {POSITION};\n"),
    };
    for value @ Value { storage, type_name, name, .. } in &*case.values {
        let (varying, varying_type) = value.get_varying();
        match (storage, &case.templates) {
            (Storage::Input, templates) => {
                let attributes = value.list_attributes(templates).join(", ");
                code.declarations +=
                    &format!("{input} {} {attributes};\n", value.get_column_type());
                if let Templates::Fragment(_) = templates {
                    code.declarations += &format!("{output} {varying_type} {varying};\n");
                    code.output += &format!("{varying} = {varying_type}({attributes});\n");
                } else if value.is_matrix() {
                    code.declarations += &format!("#define {name} {type_name}({attributes})\n");
                } else if !value.is_float() {
                    code.setup += &format!("{type_name} {name} = {type_name}({attributes});\n");
                }
            }
            (Storage::Output, Templates::Vertex(_)) => {
                code.declarations += &format!("{output} {varying_type} {varying};\n");
                if !value.is_float() {
                    code.declarations += &format!("{type_name} {name};\n");
                    code.output += &format!("{varying} = {varying_type}({name});\n");
                }
            }
            _ => code.declarations += &declare_uniform(case, value),
        }
    }
    code
}

fn generate_fragment_code(case: &Case, color: &str) -> Substitutions {
    let input = if case.is_es300 { "in" } else { "varying" };
    let (mut code, mut comparisons) = (Substitutions::default(), vec!["true".to_owned()]);
    if case.is_es300 {
        code.declarations = format!("layout(location = 0) out mediump vec4 {color};\n");
    }
    for value @ Value { storage, type_name, name, .. } in &*case.values {
        let (varying, varying_type) = value.get_varying();
        match (storage, &case.templates) {
            (Storage::Input, Templates::Fragment(_)) | (Storage::Output, Templates::Vertex(_)) => {
                code.declarations += &format!("{input} {varying_type} {varying};\n");
                if !value.is_float() {
                    // Rounds, since interpolation may be inexact.
                    code.setup +=
                        &format!("{type_name} {name} = {type_name}(floor({varying} + 0.5));\n");
                }
            }
            (Storage::Output, _) => code.declarations += &format!("{type_name} {name};\n"),
            _ => code.declarations += &declare_uniform(case, value),
        }
        if *storage == Storage::Output {
            code.declarations += &format!("uniform {type_name} ref_{name};\n");
            comparisons.push(value.generate_comparison(name));
        }
    }
    code.output = format!("{color} = vec4(vec3({}), 1.0);\n", comparisons.join(" && "));
    code
}

/// A `both` template declares its own uniforms, and any template declares those in a struct.
fn declare_uniform(case: &Case, Value { storage, type_name, name, .. }: &Value) -> String {
    match (storage, &case.templates) {
        (Storage::Uniform, Templates::Program { .. }) if !name.contains('.') => {
            format!("uniform {type_name} {name};\n")
        }
        _ => String::new(),
    }
}
