//! A strategy's name as the name of a file.

/// Windows takes a file of one of these names for a device, whatever its extension or its last digit.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
/// With a checksum and an extension, this is within every file system's limit.
const MAX_BYTES: usize = 200;

/// The name itself if every system allows it. Otherwise a likeness, with a checksum that keeps it apart from others.
pub(super) fn file_name(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    let is_device = DEVICES
        .iter()
        .any(|device| device.eq_ignore_ascii_case(stem.trim_suffix(char::is_numeric)));
    let is_barred = |letter: char| r#"<>:"/\|?*"#.contains(letter);
    let is_allowed =
        !is_device && !name.contains(is_barred) && !name.ends_with('.') && name.len() <= MAX_BYTES;
    if is_allowed {
        return name.into();
    }
    let likeness = name[..name.floor_char_boundary(MAX_BYTES)]
        .replace(|letter| is_barred(letter) || letter == '.', "_");
    format!("{likeness}-{:08x}", crc32fast::hash(name.as_bytes()))
}
