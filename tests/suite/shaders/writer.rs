//! Writes a random fragment shader that is valid, ends, and shows all that it computes.

use fastrand::Rng;

use super::code::{Code, STATEMENT, filled};
use super::grammar::*;

/// The functions of a shader. They leave a pixel out with `DISCARD`, and the last is `paint`.
pub fn write(random: &mut Rng) -> Code {
    let inputs = INPUTS.iter().map(|&(ty, name, _)| (ty, name)).chain([("vec2", "uv")]);
    let variables = inputs.map(|(ty, name)| Variable { ty, name: name.into(), can_change: false });
    let mut writer = Writer {
        has_hazards: random.u8(..8) == 0,
        random,
        variables: variables.collect(),
        functions: Vec::new(),
        names: 0,
        place: Place::default(),
    };
    let mut parts = vec![format!("vec3 {} = vec3(0.25);\n", writer.declare("vec3", true)).into()];
    parts.extend((0..writer.random.u8(..3)).map(|_| writer.function()));
    parts.push(writer.paint());
    Code::Tree(STATEMENT, parts)
}

#[derive(Clone)]
struct Variable {
    ty: Type,
    name: String,
    can_change: bool,
}

/// One with a result changes nothing else, so that the order of evaluation never matters.
#[derive(Clone)]
struct Function {
    result: Type,
    name: String,
    parameters: Vec<(&'static str, Type)>,
}

/// What is around the statement being written.
#[derive(Clone, Copy, Default)]
struct Place {
    /// That of the function, unless it is `paint`.
    result: Option<Type>,
    depth: usize,
    loops: usize,
}

struct Writer<'a> {
    random: &'a mut Rng,
    has_hazards: bool,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    names: usize,
    place: Place,
}

impl Writer<'_> {
    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        self.random.choice(items).cloned()
    }

    fn rule(&mut self, rules: Rules, ty: Type) -> Option<&'static str> {
        let apt = rules.iter().filter(|(types, _)| types.contains(&ty));
        self.pick(&apt.flat_map(|(_, forms)| forms.iter().copied()).collect::<Vec<_>>())
    }

    /// The newer a variable is, the likelier.
    fn variable(&mut self, is_apt: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let apt: Vec<_> = self.variables.iter().filter(|&one| is_apt(one)).cloned().collect();
        let newest = self.random.usize(..=apt.len() / 2);
        self.pick(&apt[newest..])
    }

    fn new_name(&mut self, initial: char) -> String {
        self.names += 1;
        format!("{initial}{}", self.names)
    }

    fn declare(&mut self, ty: Type, can_change: bool) -> String {
        let name = self.new_name('v');
        self.variables.push(Variable { ty, name: name.clone(), can_change });
        name
    }

    /// Fills the holes of `form`, which makes a `ty`, with expressions up to `depth` deep.
    fn fill(&mut self, form: &str, ty: Type, depth: usize) -> Vec<Code> {
        let vector = self.pick(VECTORS).unwrap();
        let part = |(index, piece): (usize, &str)| match (index % 2, piece.contains("$F")) {
            (1, _) => self.expression(resolve(piece, ty, vector), depth),
            (_, true) => piece.replace("$F", resolve("$F", ty, vector)).replace("$T", ty).into(),
            _ => piece.replace("$T", ty).into(),
        };
        form.split('`').enumerate().map(part).collect()
    }

    fn expression(&mut self, ty: Type, depth: usize) -> Code {
        let Some(depth) = depth.checked_sub(1) else { return Code::Tree(ty, vec![self.leaf(ty)]) };
        let special = match self.random.u8(..16) {
            0..=2 => Some(vec![self.leaf(ty)]),
            3 => Some(self.fill("(`bool` ? `$T` : `$T`)", ty, depth)),
            4..=8 => self.call(ty, depth),
            9 if self.has_hazards => self.derive(HAZARDS, ty, depth),
            _ => None,
        };
        Code::Tree(ty, special.or_else(|| self.derive(EXPRESSIONS, ty, depth)).unwrap())
    }

    fn derive(&mut self, rules: Rules, ty: Type, depth: usize) -> Option<Vec<Code>> {
        self.rule(rules, ty).map(|form| self.fill(form, ty, depth))
    }

    fn leaf(&mut self, ty: Type) -> Code {
        let number = format!("{:?}", f32::from(self.random.i8(-99..100)) / 64.0);
        let varying = ["uv.x", "uv.y", "(uv.x - uv.y)", "(0.7 - uv.x * 1.5)"];
        let varying = self.pick(&varying).unwrap();
        match (self.random.u8(..8), self.variable(|one| one.ty == ty)) {
            (0..=4, Some(variable)) => variable.name,
            _ if BOOLS.contains(&ty) => filled(ty, &format!("{varying} > {number} * 0.4")),
            (0 | 5, _) if INTS.contains(&ty) || UINTS.contains(&ty) => {
                filled(ty, "gl_FragCoord.x + floor(gl_FragCoord.y * 0.25)")
            }
            _ if INTS.contains(&ty) || UINTS.contains(&ty) => {
                filled(ty, &format!("{number} * 4.0"))
            }
            (0..=2, _) if VECTORS.contains(&ty) => {
                format!("{ty}(vec4(uv.yx, {number}, {varying}))")
            }
            (0..=3 | 5, _) => filled(ty, varying),
            _ => filled(ty, &number),
        }
        .into()
    }

    /// A call of an earlier function, unless that would put loops in loops without bound.
    fn call(&mut self, result: Type, depth: usize) -> Option<Vec<Code>> {
        let is_cheap = self.place.loops <= usize::from(self.place.result.is_none());
        let apt = self.functions.iter().filter(|one| one.result == result && is_cheap);
        let Function { name, parameters, .. } = self.pick(&apt.cloned().collect::<Vec<_>>())?;
        let (mut parts, mut written) = (vec![name.into()], Vec::new());
        for (index, (direction, ty)) in parameters.into_iter().enumerate() {
            parts.push(if index == 0 { "(" } else { ", " }.into());
            if direction == "in" {
                parts.push(self.expression(ty, depth));
                continue;
            }
            // Results are copied out in no set order, so each has a variable of its own.
            let is_apt =
                |one: &Variable| one.ty == ty && one.can_change && !written.contains(&one.name);
            let name = self.variable(is_apt)?.name;
            written.push(name.clone());
            parts.push(name.into());
        }
        parts.push(")".into());
        Some(parts)
    }

    fn line(&self, parts: Vec<Code>) -> Code {
        let indent = "    ".repeat(self.place.depth + 1);
        Code::Tree(STATEMENT, [vec![indent.into()], parts, vec!["\n".into()]].concat())
    }

    /// A new variable with a value of this `form`.
    fn declaration(&mut self, ty: Type, form: &str) -> Code {
        let value = self.fill(form, ty, 3);
        let start = format!("{ty} {} = ", self.declare(ty, true));
        self.line([vec![start.into()], value, vec![";".into()]].concat())
    }

    fn statement(&mut self) -> Code {
        let Place { result, depth, loops } = self.place;
        let has_effects = result.is_none_or(|result| result == "void");
        let parts = match self.random.u8(..24) {
            0..=2 if depth < 3 => {
                let mut parts = self.fill("if (`bool`)", "", 2);
                parts.extend(self.block(0));
                if self.random.bool() {
                    parts.push(" else".into());
                    parts.extend(self.block(0));
                }
                parts
            }
            3..=5 if depth < 3 && loops < 2 => return self.repeat(),
            6 if depth < 2 => self.switch(),
            7..=10 if loops > 0 => {
                let jump = self.pick(&["if (`bool`) break;", "if (`bool`) continue;"]).unwrap();
                self.fill(jump, "", 2)
            }
            11 | 12 if result == Some("void") => self.fill("if (`bool`) return;", "", 2),
            11 | 12 if !has_effects => self.fill("if (`bool`) return `$T`;", result.unwrap(), 2),
            13 if has_effects && self.random.bool() => {
                self.fill("if (uv.y < uv.x * 0.5 && `bool`) DISCARD;", "", 2)
            }
            7..=16 if has_effects => match self.call("void", 1) {
                Some(call) => [call, vec![";".into()]].concat(),
                None => self.change(),
            },
            17..=19 => {
                let ty = self.pick(VARIABLES).unwrap();
                return self.declaration(ty, "`$T`");
            }
            _ => self.change(),
        };
        self.line(parts)
    }

    fn change(&mut self) -> Vec<Code> {
        let Variable { ty, name, .. } = self.variable(|one| one.can_change).unwrap();
        let form = self.rule(CHANGES, ty).filter(|_| self.random.u8(..4) > 0);
        // A `$T` of the variable's own type may hold it, and must not grow with each pass of a loop.
        let plain = if FLOATS.contains(&ty) { "# = clamp(`$T`, -2.0, 2.0)" } else { "# = `$T`" };
        self.fill(&format!("{};", form.unwrap_or(plain).replace('#', &name)), ty, 2)
    }

    /// Statements in braces, inside this many more `loops`.
    fn block(&mut self, loops: usize) -> Vec<Code> {
        let (outer, known) = (self.place, self.variables.len());
        self.place = Place { depth: outer.depth + 1, loops: outer.loops + loops, ..outer };
        let mut parts = vec![" {\n".into()];
        parts.extend((0..self.random.u8(1..3)).map(|_| self.statement()));
        let change = self.change();
        parts.extend([self.line(change), format!("{}}}", "    ".repeat(outer.depth + 1)).into()]);
        self.place = outer;
        self.variables.truncate(known);
        parts
    }

    fn repeat(&mut self) -> Code {
        let (name, (head, tail)) = (self.new_name('i'), self.pick(LOOPS).unwrap());
        self.place.loops += 1;
        let [head, tail] = [head, tail].map(|form| self.fill(&form.replace('#', &name), "", 1));
        self.place.loops -= 1;
        self.variables.push(Variable { ty: "int", name, can_change: false });
        let body = self.block(1);
        self.variables.pop();
        self.line([head, body, tail].concat())
    }

    fn switch(&mut self) -> Vec<Code> {
        let mut parts = self.fill("switch (`int` & 3) {", "", 1);
        let mut labels = [" case 0:", " case 1: case 3:", " default:"];
        self.random.shuffle(&mut labels);
        for label in &labels[self.random.usize(..2)..] {
            parts.push((*label).into());
            parts.extend(self.block(0));
            parts.extend(self.random.bool().then(|| " break;".into()));
        }
        parts.push(" }".into());
        parts
    }

    fn function(&mut self) -> Code {
        let result = if self.random.bool() { "void" } else { self.pick(&VARIABLES[..12]).unwrap() };
        let directions: &[_] = if result == "void" { &["inout", "out", "in"] } else { &["in"] };
        let (name, globals) = (self.new_name('f'), self.variables.clone());
        self.variables.iter_mut().for_each(|global| global.can_change &= result == "void");
        self.place = Place { result: Some(result), ..Place::default() };

        let (mut parameters, mut declared, mut body) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.random.u8(1..4) {
            let direction = self.pick(directions).unwrap();
            let types = if direction == "in" { VARIABLES } else { &["float", "vec3", "int"] };
            let ty = self.pick(types).unwrap();
            let first_value = (direction == "out").then(|| self.expression(ty, 1));
            let name = self.declare(ty, true);
            let assign = |value| self.line(vec![format!("{name} = ").into(), value, ";".into()]);
            body.extend(first_value.map(assign));
            declared.push(format!("{direction} {ty} {name}"));
            parameters.push((direction, ty));
        }
        body.extend((0..self.random.u8(1..4)).map(|_| self.statement()));
        if result != "void" {
            body.extend(self.fill("    return `$T`;\n", result, 3));
        }
        let head = format!("{result} {name}({}) {{\n", declared.join(", "));
        self.variables = globals;
        self.functions.push(Function { result, name, parameters });
        Code::Tree(STATEMENT, [vec![head.into()], body, vec!["}\n".into()]].concat())
    }

    fn paint(&mut self) -> Code {
        self.place = Place::default();
        let mut parts = vec!["vec4 paint() {\n".into()];
        for ty in ["float", "int", self.pick(VARIABLES).unwrap()] {
            parts.push(self.declaration(ty, "`$T`"));
        }
        // Nothing is discarded yet, so every pixel of a quad is still running.
        let ty = self.pick(FLOATS).unwrap();
        // The slope of an infinity or a NaN is 0 only where it is known to be uniform.
        let is_wanted = self.random.u8(..3) == 0 && !self.has_hazards;
        let form = self.rule(DERIVATIVES, ty).filter(|_| is_wanted);
        parts.extend(form.map(|form| self.declaration(ty, form)));
        parts.extend((0..self.random.u8(2..6)).map(|_| self.statement()));

        parts.push("    vec4 sum = vec4(0);\n".into());
        for Variable { ty, name, .. } in self.variables.clone().iter().filter(|v| v.can_change) {
            let shown = self.rule(DISPLAYS, ty).unwrap().replace('#', name);
            parts.push(self.line(vec![format!("sum += {shown};").into()]));
        }
        // A triangle wave adds no error, and never saturates.
        parts.push("    vec4 shown = abs(fract(sum * 0.3) * 2.0 - 1.0);\n".into());
        if self.random.bool() {
            let alpha = self.fill("shown.a = clamp(`float`, 0.0, 1.0);", "", 1);
            parts.push(self.line(alpha));
        }
        parts.push("    return shown;\n}\n".into());
        Code::Tree(STATEMENT, parts)
    }
}
