//! Tokens, numbers and edits.
#![cfg(test)]

use lumpkit_lexer::{Edits, Mark, Step, Syntax, Tokens, align, nearest, number, word_or_quote};
use proptest::{prelude::*, test_runner::RngSeed};

fn words(text: &str, syntax: Syntax) -> Vec<String> {
    Tokens::of(text.as_bytes(), syntax).tokens.iter().map(|token| token.text().into()).collect()
}

#[test]
fn comments_and_symbols_end_a_word_and_a_slash_does_not() {
    let text = "\u{feff}a/b//c\nd;e\r\nf/*g*/h{i=\"j \\\"k\"}#l\n#region m\n";
    let expected = ["a/b", "d", "f", "h", "{", "i", "=", "j \"k", "}", "#l"];
    assert_eq!(words(text, Syntax::ZDOOM), expected);
}

#[test]
fn each_language_has_its_own_forms() {
    let text = "a /+ b /+ c +/ +/ 'd e';f";
    assert_eq!(words(text, Syntax::TERRAIN), ["a", "d e"]);
    assert_eq!(words(text, Syntax::DECORATE), ["a", "d e", ";", "f"]);
    assert_eq!(words("/+ 'd e'", Syntax::ZDOOM), ["/+", "'d", "e'"]);
}

#[test]
fn what_is_never_closed_is_marked() {
    let scanned = Tokens::of(b"\"a b\nc /* d", Syntax::ZDOOM);
    assert_eq!(scanned.marks, [(Mark::UnclosedString, 0..1), (Mark::UnclosedComment, 7..8)]);
    assert_eq!(scanned.tokens.len(), 2);
}

#[test]
fn integers_are_decimal_hexadecimal_or_octal() {
    let read = ["10", "-0x10", "010", "+0", "-2147483648"].map(number::integer);
    assert_eq!(read, [10, -16, 8, 0, i32::MIN].map(Some));
    assert_eq!(["08", "1.5", "", "-+1", "2147483648"].map(number::integer), [None; 5]);
    assert_eq!([".5", "010", "nan"].map(number::float), [Some(0.5), Some(10.0), None]);
}

#[test]
fn only_a_near_word_is_suggested() {
    assert_eq!(nearest("FootClpi", ["friction", "footclip"]), Some("footclip"));
    assert_eq!(nearest("colour", ["friction", "footclip"]), None);
}

#[test]
fn edits_follow_the_layout_around_them() {
    let text = b"{\r\n\ta // one\r\n\tb\r\n\tc d\r\n}";
    let mut edits = Edits::new(text);
    edits.insert_after(4..5, "x");
    edits.remove(15..16);
    edits.insert_after(19..20, "y");
    edits.append("z");
    assert_eq!(edits.apply(), b"{\r\n\ta // one\r\n\tx\r\n\tc y d\r\n}\r\nz");
}

#[test]
fn alignment_keeps_what_it_can() {
    use Step::{Add, Keep, Remove};
    let steps = align(&["a", "b", "c", "d"], &["b", "x", "d", "e"]);
    assert_eq!(steps, [Remove(0), Keep(1, 0), Keep(2, 1), Keep(3, 2), Add(3)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_byte_is_left_out(text in prop::collection::vec(
        prop::sample::select(&b"/*+;\"'\\{= \r\na#\xFF\0"[..]), 0..40,
    )) {
        for syntax in [Syntax::ZDOOM, Syntax::TERRAIN, Syntax::DECORATE] {
            let scanned = Tokens::of(&text, syntax);
            let mut printed = Vec::new();
            for token in &scanned.tokens {
                prop_assert_eq!(&text[token.span()], token.raw());
                token.print(&mut printed);
            }
            prop_assert!(Tokens::of(&scanned.tail, syntax).tokens.is_empty());
            prop_assert_eq!(&[printed, scanned.tail].concat(), &text);
        }
    }

    #[test]
    fn written_text_reads_back_as_one_token(text in "[a/*+;\"'{= é]{0,8}") {
        let line = format!("{} end", word_or_quote(&text).unwrap());
        prop_assert_eq!(words(&line, Syntax::TERRAIN), [text.as_str(), "end"]);
    }
}
