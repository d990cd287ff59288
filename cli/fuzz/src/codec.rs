//! A codec takes four kinds of input. The first byte says which one the rest is.

use std::borrow::Cow;

use lumpkit_core::{AnyCodec, Content, Context, Editable, Handler, Side};

use crate::{SAMPLES, Target};

const LUMP: u8 = 0;
const JSON: u8 = 1;
/// A key, and after a NUL the value to set it to.
const SETTING: u8 = 2;
/// This and the higher bytes stand for each of the editable files in turn.
const FILE: u8 = 3;

struct Sample {
    codec: &'static dyn AnyCodec,
    index: usize,
    lump: Cow<'static, [u8]>,
    editable: Editable,
}

pub(crate) fn target(format: &'static Handler) -> Option<Target> {
    let (name, codec) = (format.info().id, format.codec()?);
    let entry = SAMPLES.entries().find(|entry| entry.format_id().is_ok_and(|id| id == name));
    let entry = entry.unwrap_or_else(|| panic!("samples.wad has no lump of the format {name}"));
    let lump = entry.read().expect("the sample can be read");
    let editable = codec.export_lump(&lump, &entry.context()).expect("the sample exports");
    let json = entry.decode().expect("the sample decodes").to_string();

    let mut sample = Sample { codec, index: entry.index(), lump, editable };
    let mut forms = vec![sample.lump.to_vec(), json.into_bytes(), b"0/x\x001".to_vec()];
    forms.extend(files(&mut sample.editable).into_iter().map(|file| file.clone()));
    let seeds = (0..).zip(forms).map(|(form, bytes)| [vec![form], bytes].concat()).collect();
    Some(Target { name, seeds, run: Box::new(move |input| sample.run(input)) })
}

impl Sample {
    fn run(&self, input: &[u8]) {
        let Some((&form, bytes)) = input.split_first() else { return };
        let scope = SAMPLES.scope().fork();
        let (codec, context) = (self.codec, &scope.context_of(self.index));
        let made = match form {
            LUMP => return self.read(bytes, context),
            JSON => {
                let Ok(json) = serde_json::from_slice::<serde_json::Value>(bytes) else { return };
                _ = codec.encode_json(json.clone(), Some(&self.lump), context);
                codec.encode_json(json, None, context)
            }
            SETTING => {
                let text = String::from_utf8_lossy(bytes);
                let mut parts = text.splitn(2, '\0');
                let key = parts.next().unwrap_or_default();
                codec.set_in_lump(&self.lump, key, parts.next(), context)
            }
            FILE.. => {
                let mut editable = self.editable.clone();
                let mut files = files(&mut editable);
                let chosen = usize::from(form - FILE) % files.len();
                *files[chosen] = bytes.into();
                let lump = codec.import_lump(&editable, context);
                // Text is packed as it is, broken or not.
                if codec.info().is_text {
                    return;
                }
                lump
            }
        };
        if let Ok(lump) = made {
            codec.decode_json(&lump, context).expect("what is encoded decodes");
        }
    }

    fn read(&self, lump: &[u8], context: &Context<'_>) {
        let codec = self.codec;
        codec.check_lump(lump, context);
        let Ok(value) = codec.decode_json(lump, context) else { return };
        let (is_text, is_exact) = (codec.info().is_text, codec.round_trips(lump, context));
        assert!(is_exact.expect("what decodes encodes") || !is_text, "text is kept as it is");
        for source in [Some(lump), None] {
            let again = match codec.encode_json(value.clone(), source, context) {
                // New text is held to more than old: it has no control characters, for one.
                Err(_) if is_text => continue,
                again => again.expect("what decodes encodes"),
            };
            assert_eq!(codec.decode_json(&again, context).expect("what is encoded decodes"), value);
        }

        // These may refuse, and must not panic.
        let sides = || (Side::new(&*self.lump, context), Side::new(lump, context));
        _ = codec.summarise_lump(lump, context);
        _ = codec.compare_lumps(sides().0, sides().1);
        _ = codec.combine_lumps(sides().0, sides().1, context);
        _ = codec.export_lump(lump, context).map(|files| codec.import_lump(&files, context));
    }
}

fn files(editable: &mut Editable) -> Vec<&mut Vec<u8>> {
    match &mut editable.content {
        Content::File { bytes, .. } => vec![bytes],
        Content::Folder(files) => files.values_mut().collect(),
    }
}
