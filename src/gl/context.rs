//! Loads EGL and opens a context that has no window.

use std::ffi::c_void;
use std::sync::LazyLock;

use glow::HasContext;
use khronos_egl as egl;

use crate::{Error, Result};

type Egl = egl::DynamicInstance<egl::EGL1_5>;

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

const ADVICE: &str = "\
`pixelproof capture INPUT -o FILE.html` draws in a browser instead, on any system.
On Linux, install Mesa, whose llvmpipe driver needs no GPU or display:
  Debian, Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri
  Fedora:         dnf install mesa-libEGL mesa-dri-drivers
  Arch:           pacman -S mesa";

// SAFETY: the library of this name is the system's EGL, whose initialisers are safe to run.
static EGL: LazyLock<Result<Egl, String>> =
    LazyLock::new(|| unsafe { Egl::load_required() }.map_err(|error| error.to_string()));

pub(super) struct Context {
    egl: &'static Egl,
    display: egl::Display,
    handle: egl::Context,
    pub gl: glow::Context,
    pub name: String,
    pub subpixel_bits: u32,
    pub mediump_bits: Option<u32>,
}

/// The devices that EGL lists, with GPUs before software.
fn devices(egl: &Egl) -> Vec<*mut c_void> {
    type Query =
        unsafe extern "system" fn(egl::Int, *mut *mut c_void, *mut egl::Int) -> egl::Boolean;
    let (mut devices, mut count) = (vec![std::ptr::null_mut(); 32], 0);
    if let Some(address) = egl.get_proc_address("eglQueryDevicesEXT") {
        // SAFETY: this is the function's signature in EGL_EXT_device_enumeration, and it writes at
        // most the given number of devices.
        unsafe {
            std::mem::transmute::<extern "system" fn(), Query>(address)(
                devices.len() as egl::Int,
                devices.as_mut_ptr(),
                &mut count,
            )
        };
    }
    devices.truncate(count as usize);
    devices
}

impl Context {
    pub fn open(name_part: &str) -> Result<Self> {
        let missing = |cause: &str| {
            Error::Driver(format!("no OpenGL ES 3 driver was found: {cause}\n{ADVICE}"))
        };
        let egl = EGL.as_ref().map_err(|_| missing("libEGL, version 1.5, could not be loaded"))?;
        let devices = devices(egl).into_iter().map(|device| (PLATFORM_DEVICE, device));
        let mut others = Vec::new();
        for (platform, native) in devices.chain([(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY)]) {
            match Self::on(egl, platform, native) {
                Some(context)
                    if context.name.to_lowercase().contains(&name_part.to_lowercase()) =>
                {
                    return Ok(context);
                }
                Some(context) if !others.contains(&context.name) => {
                    others.push(context.name.clone())
                }
                _ => {}
            }
        }
        if others.is_empty() {
            return Err(missing("EGL has no device that works"));
        }
        Err(Error::Driver(format!(
            "no driver's name contains `{name_part}`; there is {}",
            others.join("; ")
        )))
    }

    fn on(egl: &'static Egl, platform: egl::Enum, native: *mut c_void) -> Option<Self> {
        // SAFETY: `native` is a device that EGL listed, or null for the surfaceless platform.
        let display =
            unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }.ok()?;
        egl.initialize(display).ok()?;
        // Desktop OpenGL takes ES shaders from 4.3, and some builds of Mesa offer nothing else.
        let apis = [
            (egl::OPENGL_ES_API, egl::OPENGL_ES3_BIT, [3, 0]),
            (egl::OPENGL_API, egl::OPENGL_BIT, [4, 3]),
        ];
        let handle = apis.into_iter().find_map(|(api, kind, [major, minor])| {
            egl.bind_api(api).ok()?;
            let config = egl
                .choose_first_config(
                    display,
                    &[egl::SURFACE_TYPE, 0, egl::RENDERABLE_TYPE, kind, egl::NONE],
                )
                .ok()??;
            let version =
                [egl::CONTEXT_MAJOR_VERSION, major, egl::CONTEXT_MINOR_VERSION, minor, egl::NONE];
            egl.create_context(display, config, None, &version).ok()
        })?;
        egl.make_current(display, None, None, Some(handle)).ok()?;
        let load = |name: &str| {
            egl.get_proc_address(name).map_or(std::ptr::null(), |address| address as *const c_void)
        };
        // SAFETY: the context is current, the addresses are its own, and these calls take only constants.
        unsafe {
            let gl = glow::Context::from_loader_function(load);
            gl.disable(glow::DITHER);
            if !gl.version().is_embedded {
                gl.enable(glow::FRAMEBUFFER_SRGB);
            }
            let name = format!(
                "{}, {}",
                gl.get_parameter_string(glow::RENDERER),
                gl.get_parameter_string(glow::VERSION)
            );
            let subpixel_bits = gl.get_parameter_i32(glow::SUBPIXEL_BITS) as u32;
            let mediump = gl.get_shader_precision_format(glow::FRAGMENT_SHADER, glow::MEDIUM_FLOAT);
            let mediump_bits = mediump.map(|format| format.precision as u32);
            Some(Self { egl, display, handle, gl, name, subpixel_bits, mediump_bits })
        }
    }

    /// Another driver on this thread may have been used since.
    pub fn make_current(&self) -> Result<()> {
        let made = self.egl.make_current(self.display, None, None, Some(self.handle));
        made.map_err(|error| Error::Driver(format!("{} was lost: {error}", self.name)))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // The display is left initialised, since every context in the process shares it.
        _ = self.egl.make_current(self.display, None, None, None);
        _ = self.egl.destroy_context(self.display, self.handle);
    }
}
