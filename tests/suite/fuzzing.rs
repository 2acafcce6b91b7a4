//! The fuzz targets' own code, on their seeds, so that neither falls behind the library.

#[path = "../fuzz/src/bundle.rs"]
mod bundle;

#[test]
fn every_seed_opens_and_draws() {
    for (target, first) in [("glsl", "main.frag"), ("cocos", "main.effect"), ("scene", "main.toml")]
    {
        let seeds = format!("{}/tests/fuzz/seeds/{target}", env!("CARGO_MANIFEST_DIR"));
        for seed in std::fs::read_dir(seeds).unwrap().map(|entry| entry.unwrap().path()) {
            if let Err(error) = bundle::open(first, &std::fs::read(&seed).unwrap()) {
                panic!("{}: {error}", seed.display());
            }
        }
    }
}

#[test]
fn a_bundle_cannot_name_a_file_outside_its_folder() {
    for name in ["/a.obj", "../a.obj", r"\u002fa.obj", r"..\\a.obj", "%2Fa.obj", "file:a.obj"] {
        let scene = format!("node = [{{ mesh = \"{name}\" }}]");
        let error = bundle::open("main.toml", scene.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("outside its folder"), "{name}");
    }
}
