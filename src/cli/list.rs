//! `pixelproof list`

use clap::{Args, ValueHint};
use pixelproof::diagnostic::escape_controls;
use pixelproof::input::{self, Overrides};
use pixelproof::{Material, Result, Scene, effects};
use serde_json::{Value, json};

use crate::options::definition;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof list              # every built-in effect
  pixelproof list glow.effect  # what --set, --define and --texture can change";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// Show only this effect or file, or the materials of this scene
    #[arg(value_hint = ValueHint::FilePath)]
    input: Option<String>,
    /// Set a switch or macro; NAME alone means 1. cocos=2 or cocos=3 sets the engine version
    #[arg(long = "define", value_name = "NAME=VALUE", value_parser = definition, requires = "input")]
    defines: Vec<(String, String)>,
}

fn describe(material: &Material) -> (String, Value) {
    let effect = material.effect();
    let mut rows: Vec<[String; 3]> = material
        .values()
        .map(|(parameter, value)| {
            [parameter.name.clone(), parameter.format(value), parameter.about.clone()]
        })
        .collect();
    let parameters: Vec<_> = rows
        .iter()
        .map(|[name, default, about]| json!({ "name": name, "default": default, "about": about }))
        .collect();
    let textures: Vec<_> = effect.slots().iter().map(|slot| &slot.name).collect();
    rows.extend(textures.iter().map(|&name| [name.clone(), "texture".to_owned(), String::new()]));

    let mut text = format!("{}: {}\n", escape_controls(&material.name), effect.summary());
    let [names, values] = [0, 1].map(|column| {
        rows.iter().map(|row| row[column].chars().count().min(24)).max().unwrap_or(0)
    });
    for [name, value, about] in &rows {
        text += &escape_controls(format!("  {name:names$}  {value:values$}  {about}").trim_end());
        text += "\n";
    }
    (
        text,
        json!({ "name": material.name, "summary": effect.summary(), "parameters": parameters, "textures": textures }),
    )
}

impl List {
    pub fn run(self) -> Result<Report> {
        let names: Vec<&str> =
            self.input.as_deref().map_or_else(|| effects::names().collect(), |name| vec![name]);
        let overrides = Overrides { defines: self.defines, ..Overrides::default() };
        let open = |name| input::open(name, &overrides);
        let scenes = names.into_iter().map(open).collect::<Result<Vec<_>>>()?;
        let (texts, effects): (Vec<_>, Vec<_>) =
            scenes.iter().flat_map(Scene::materials).map(describe).unzip();
        Ok(Report::done(texts.join("\n"), json!({ "effects": effects })))
    }
}
