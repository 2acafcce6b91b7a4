//! Turns what minifb knows of the mouse and the keyboard into egui's events.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use egui::{
    CursorIcon, Event, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, RawInput,
    Rect, TouchPhase, vec2,
};
use minifb::{CursorStyle, InputCallback, Key, MouseButton, MouseMode, Window};

use crate::Size;

const BUTTONS: [(MouseButton, PointerButton); 3] = [
    (MouseButton::Left, PointerButton::Primary),
    (MouseButton::Right, PointerButton::Secondary),
    (MouseButton::Middle, PointerButton::Middle),
];

/// minifb tells only whether a button is down now, so a click must span a poll to be seen.
const POLL_INTERVAL: Duration = Duration::from_millis(3);

enum Typed {
    Character(char),
    Key(Key, bool),
}

/// Keys come through a callback, so that one pressed and released within a frame is not lost.
struct Keyboard(Sender<Typed>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code).filter(|character| !character.is_control()) {
            _ = self.0.send(Typed::Character(character));
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        _ = self.0.send(Typed::Key(key, is_down));
    }
}

pub(super) struct Input {
    /// The window's size in pixels.
    pub size: Size,
    /// Whether the last [`Input::take`] found anything new.
    pub is_fresh: bool,
    typed: Receiver<Typed>,
    /// What the polls since then have found.
    events: Vec<Event>,
    modifiers: Modifiers,
    pointer: Option<Pos2>,
    buttons: [bool; BUTTONS.len()],
    cursor: CursorIcon,
    start: Instant,
}

impl Input {
    pub fn new(window: &mut Window) -> Self {
        let (sender, typed) = channel();
        window.set_input_callback(Box::new(Keyboard(sender)));
        Self {
            size: Size::default(),
            is_fresh: true,
            typed,
            events: Vec::new(),
            modifiers: Modifiers::NONE,
            pointer: None,
            buttons: Default::default(),
            cursor: CursorIcon::Default,
            start: Instant::now(),
        }
    }

    /// Call this after each update of the window, since the next forgets what that one found.
    pub fn poll(&mut self, window: &Window, context: &egui::Context) {
        self.keyboard(window);
        self.mouse(window, context.pixels_per_point());
    }

    /// How soon the next poll is due, if a click may come.
    pub fn patience(&self) -> Option<Duration> {
        self.pointer.map(|_| POLL_INTERVAL)
    }

    /// What has happened since the last call.
    pub fn take(&mut self, window: &Window, context: &egui::Context) -> RawInput {
        let (events, scale) = (std::mem::take(&mut self.events), context.pixels_per_point());
        let (width, height) = window.get_size();
        let size = Size::new(width as u32, height as u32).unwrap_or(self.size);
        self.is_fresh = std::mem::replace(&mut self.size, size) != size || !events.is_empty();
        let extent = vec2(size.width() as f32, size.height() as f32) / scale;
        RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, extent)),
            time: Some(self.start.elapsed().as_secs_f64()),
            events,
            ..RawInput::default()
        }
    }

    fn keyboard(&mut self, window: &Window) {
        let events = &mut self.events;
        for typed in self.typed.try_iter() {
            let modifiers = self.modifiers;
            match typed {
                Typed::Character(_) if modifiers.command => {}
                Typed::Character(character) => events.push(Event::Text(character.into())),
                Typed::Key(Key::LeftShift | Key::RightShift, is_down) => {
                    self.modifiers.shift = is_down
                }
                Typed::Key(Key::LeftCtrl | Key::RightCtrl, is_down) => {
                    (self.modifiers.ctrl, self.modifiers.command) = (is_down, is_down);
                }
                Typed::Key(Key::LeftSuper | Key::RightSuper, is_down)
                    if cfg!(target_os = "macos") =>
                {
                    (self.modifiers.mac_cmd, self.modifiers.command) = (is_down, is_down);
                }
                Typed::Key(key, pressed) => {
                    let key = egui::Key::from_name(format!("{key:?}").trim_start_matches("Key"));
                    let event = |key| Event::Key {
                        key,
                        physical_key: None,
                        pressed,
                        repeat: false,
                        modifiers,
                    };
                    events.extend(key.map(event));
                }
            }
            if self.modifiers != modifiers {
                events.push(Event::ModifiersChanged(self.modifiers));
            }
        }
        if self.modifiers.any() && window.get_keys().is_empty() {
            self.modifiers = Modifiers::NONE;
            events.push(Event::ModifiersChanged(Modifiers::NONE));
        }
    }

    fn mouse(&mut self, window: &Window, scale: f32) {
        let events = &mut self.events;
        let mode = if self.buttons.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        let pointer = window.get_unscaled_mouse_pos(mode).map(|(x, y)| Pos2::new(x, y) / scale);
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            events.push(pointer.map_or(Event::PointerGone, Event::PointerMoved));
        }
        let (Some(pos), modifiers) = (pointer, self.modifiers) else { return };
        for (was_down, (own, button)) in self.buttons.iter_mut().zip(BUTTONS) {
            let pressed = window.get_mouse_down(own);
            if std::mem::replace(was_down, pressed) != pressed {
                events.push(Event::PointerButton { pos, button, pressed, modifiers });
            }
        }
        if let Some((x, y)) = window.get_scroll_wheel() {
            // Systems differ widely in how far one notch goes.
            let delta = vec2(x.clamp(-3.0, 3.0), y.clamp(-3.0, 3.0));
            events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Line,
                delta,
                phase: TouchPhase::Move,
                source: MouseWheelSource::Unknown,
                modifiers,
            });
        }
    }

    pub fn set_cursor(&mut self, window: &mut Window, cursor: CursorIcon) {
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            window.set_cursor_style(match cursor {
                CursorIcon::Text => CursorStyle::Ibeam,
                CursorIcon::Crosshair => CursorStyle::Crosshair,
                CursorIcon::Grabbing => CursorStyle::ClosedHand,
                CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => {
                    CursorStyle::ResizeLeftRight
                }
                _ => CursorStyle::Arrow,
            });
        }
    }
}
