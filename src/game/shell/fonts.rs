//! egui's usual fonts. Its own copy of the main one would add to a browser's download.

use bevy::prelude::*;
use bevy_egui::{
    EguiContext, PrimaryEguiContext,
    egui::{FontData, FontDefinitions, FontFamily, FontTweak},
};

use crate::lab::FONT;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(install);
}

fn install(
    added: Trigger<OnAdd, PrimaryEguiContext>,
    mut contexts: Query<&mut EguiContext>,
) -> Result {
    // Only what a bot prints needs a typewriter's face and more emoji, and a browser has no bots.
    let faces = [
        #[cfg(target_family = "wasm")]
        ("code", FONT, 1.0),
        #[cfg(not(target_family = "wasm"))]
        ("code", epaint_default_fonts::HACK_REGULAR, 1.0),
        ("text", FONT, 1.0),
        #[cfg(not(target_family = "wasm"))]
        ("emoji", epaint_default_fonts::NOTO_EMOJI_REGULAR, 0.81),
        ("icons", epaint_default_fonts::EMOJI_ICON, 0.9),
    ];
    let mut fonts = FontDefinitions::empty();
    for (name, bytes, scale) in faces {
        let data = FontData::from_static(bytes).tweak(FontTweak { scale, ..default() });
        fonts.font_data.insert(name.into(), data.into());
    }
    // A glyph comes from the first face that has it.
    let names = faces.map(|(name, ..)| name.to_owned());
    fonts
        .families
        .insert(FontFamily::Proportional, names[1..].into());
    fonts.families.insert(FontFamily::Monospace, names.into());
    contexts.get_mut(added.target())?.get_mut().set_fonts(fonts);
    Ok(())
}
