//! Turning a source's text back into the bytes of its file.

use claimant_contract::UNDECODABLE;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The text with the byte order mark, line endings and undecodable bytes that reading `original` took from it.
pub(super) fn like(original: &[u8], text: &str) -> Vec<u8> {
    let mut bytes = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.to_vec() } else { Vec::new() };
    let mut endings = memchr::memchr2_iter(b'\r', b'\n', original).filter_map(|at| match &original[at..] {
        [b'\r', b'\n', ..] => Some(&original[at..at + 2]),
        [b'\n', ..] if original[..at].ends_with(b"\r") => None,
        _ => Some(&original[at..=at]),
    });
    let is_utf8 = str::from_utf8(original).is_ok();
    let mut ending: &[u8] = b"\n";
    for line in text.split_inclusive('\n') {
        let content = line.strip_suffix('\n');
        if is_utf8 {
            bytes.extend(content.unwrap_or(line).as_bytes());
        } else {
            content.unwrap_or(line).chars().for_each(|c| push_decoded(&mut bytes, c));
        }
        if content.is_some() {
            ending = endings.next().unwrap_or(ending);
            bytes.extend(ending);
        }
    }
    bytes
}

fn push_decoded(bytes: &mut Vec<u8>, c: char) {
    match u32::from(c).checked_sub(UNDECODABLE).and_then(|byte| u8::try_from(byte).ok()) {
        Some(byte) => bytes.push(byte),
        None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::like;

    #[test]
    fn keeps_what_reading_hides() {
        assert_eq!(like(b"\xef\xbb\xbfa\r\nb\rc\nd", "x\ny\nz\nw"), b"\xef\xbb\xbfx\r\ny\rz\nw");
        assert_eq!(like(b"'\xe9'\r\n", "'\u{10FEE9}' + 1\n\n"), b"'\xe9' + 1\r\n\r\n");
    }
}
