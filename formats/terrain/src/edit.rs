//! Changes one value of a lump and leaves the rest of its text alone.

use lumpkit_core::{Error, Result, text::Printable};
use lumpkit_lexer::{Edits, Game, nearest, number, word_or_quote};

use crate::{
    Statement, TerrainText, Value,
    keywords::{Block, Keyword, Shape},
    tree::Node,
    write::{self, INDENT},
};

const FORMS: &str = "keys look like terrain/Water/footclip, floor/FWATER1 or defaultterrain";

impl TerrainText {
    /// Sets what a path leads to, or removes it when `new` is `None`.
    ///
    /// | Path | Value |
    /// |---|---|
    /// | `terrain/NAME/KEY`, and so for `splash` and `bootprint` | as in the lump, without quotes; `true` or `false` for a flag |
    /// | `terrain/NAME` | `new` or `modify` adds an empty definition |
    /// | `assign_terrain/NAME/flat`, and other lists of patterns | a pattern to add; to remove one, end the path in `/PATTERN` |
    /// | `floor/FLAT`, `floorglob/PATTERN`, `defaultterrain` | a terrain |
    ///
    /// A first step such as `ifheretic/` chooses that game's section. Setting changes the last
    /// match, which is the one that counts, and removing takes them all.
    pub fn set(&mut self, path: &str, new: Option<&str>) -> Result<()> {
        let mut steps: Vec<_> = path.split('/').collect();
        let section = match Block::Top.find(steps[0]).map(|keyword| keyword.shape) {
            Some(Shape::If(game)) if steps.len() > 1 => Some(game),
            _ => None,
        };
        steps.drain(..usize::from(section.is_some()));
        let keyword = write::keyword(Block::Top, steps[0]).map_err(|error| error.advise(FORMS))?;
        let (name, rest) = match (keyword.shape, &steps[1..]) {
            (Shape::Default, []) => (None, &[][..]),
            (Shape::Floor | Shape::FloorGlob, [name]) => (Some(*name), &[][..]),
            (Shape::Definition(_) | Shape::Assign, [name, rest @ ..]) => (Some(*name), rest),
            _ => return Err(absent(path).advise(FORMS)),
        };
        let found = self.find(keyword, name, section)?;

        let text = self.to_bytes();
        let mut edits = Edits::new(&text);
        match (found.last(), new) {
            (None, _) if !rest.is_empty() => return Err(self.undefined(keyword, steps[1])),
            (Some(_), _) if !rest.is_empty() => set_property(&mut edits, &found, rest, new)?,
            (_, None) => found.iter().for_each(|node| edits.remove(node.span())),
            (Some(node), Some(terrain))
                if !matches!(keyword.shape, Shape::Definition(_) | Shape::Assign) =>
            {
                let old = node.arguments.last().filter(|_| node.problems.is_empty());
                edits.replace(old.ok_or_else(broken)?.span(), word_or_quote(terrain)?);
            }
            (_, Some(new)) => self.add(&mut edits, section, &new_statement(keyword, name, new)?)?,
        }
        if edits.is_empty() && new.is_none() {
            return Err(absent(path));
        }
        *self = Self::parse(&edits.apply());
        Ok(())
    }

    /// Each statement, with the game of the section that it stands in.
    fn sections(&self) -> impl Iterator<Item = (Option<Game>, &Node)> {
        self.nodes.iter().scan(None, |section, node| {
            match node.shape() {
                Some(Shape::If(game)) => *section = Some(game),
                Some(Shape::EndIf) => return Some((section.take(), node)),
                _ => {}
            }
            Some((*section, node))
        })
    }

    fn find(
        &self,
        keyword: &Keyword,
        name: Option<&str>,
        section: Option<Game>,
    ) -> Result<Vec<&Node>> {
        let is_match = |node: &Node| {
            let defines_terrain = node.is("defaultterrain") && node.body.is_some();
            (node.is(keyword.name) || keyword.name == "terrain" && defines_terrain)
                && name
                    .is_none_or(|name| node.operands().first().is_some_and(|first| first.is(name)))
        };
        let mut found: Vec<_> = self.sections().filter(|(_, node)| is_match(node)).collect();
        if section.is_some() || found.iter().any(|(game, _)| game.is_none()) {
            found.retain(|(game, _)| *game == section);
        }
        let mut prefixes: Vec<_> =
            found.iter().filter_map(|(game, _)| game.map(|game| format!("`if{game}/`"))).collect();
        prefixes.sort();
        prefixes.dedup();
        if prefixes.len() > 1 {
            return Err(Error::invalid("several games have their own")
                .advise(format_args!("begin the key with {}", prefixes.join(" or "))));
        }
        Ok(found.into_iter().map(|(_, node)| node).collect())
    }

    fn undefined(&self, keyword: &Keyword, name: &str) -> Error {
        let same_kind = self.nodes.iter().filter(|node| node.is(keyword.name));
        let names: Vec<_> =
            same_kind.filter_map(|node| Some(node.arguments.first()?.text())).collect();
        let (kind, shown) = (keyword.name, Printable(name));
        let advice = match nearest(name, names.iter().map(AsRef::as_ref)) {
            Some(near) if !near.eq_ignore_ascii_case(name) => {
                format!("did you mean `{}`?", Printable(near))
            }
            _ => format!("to add it, set {kind}/{shown} to `new`"),
        };
        Error::not_found(format_args!("there is no {kind} `{shown}`")).advise(advice)
    }

    fn add(&self, edits: &mut Edits<'_>, section: Option<Game>, lines: &str) -> Result<()> {
        let last = self.sections().last();
        let is_open = last.is_some_and(|(game, node)| game.is_some() && !node.is("endif"));
        let is_unfinished = last.is_some_and(|(_, node)| {
            !node.problems.is_empty() || node.body.as_ref().is_some_and(|body| body.close.is_none())
        });
        if is_unfinished || self.marks.iter().any(|(mark, _)| mark.mistake().is_some()) {
            return Err(broken());
        }
        let ends = self.sections().filter(|(game, node)| *game == section && node.is("endif"));
        let close = if is_open { "endif\n" } else { "" };
        match (section, ends.last()) {
            (Some(_), Some((_, end))) => edits.insert_before(end.span().start, lines),
            (Some(game), None) => edits.append(&format!("{close}if{game}\n{lines}\nendif")),
            (None, _) => edits.append(&format!("{close}{lines}")),
        }
        Ok(())
    }
}

fn absent(path: &str) -> Error {
    Error::not_found(format_args!("there is no `{}`", Printable(path)))
}

pub(crate) fn broken() -> Error {
    Error::malformed("the text is broken where the change belongs")
        .suggest("{command check} shows how")
}

fn new_statement(keyword: &Keyword, name: Option<&str>, new: &str) -> Result<String> {
    let (name, terrain) = (name.unwrap_or(new).to_owned(), new.to_owned());
    let head = format!("{} {}", keyword.name, word_or_quote(&name)?);
    match (keyword.shape, &*new.to_ascii_lowercase()) {
        (Shape::Default, _) => Ok(head),
        (Shape::Floor, _) => {
            write::head(&Statement::Floor { flat: name, terrain, optional: false })
        }
        (Shape::FloorGlob, _) => write::head(&Statement::FloorGlob { flat: name, terrain }),
        (Shape::Definition(_), "modify") => Ok(write::braced(&format!("{head} modify"), &[])),
        (_, "new") => Ok(write::braced(&head, &[])),
        _ => {
            Err(Error::invalid("a whole definition can be set only to `new` or `modify`")
                .advise(FORMS))
        }
    }
}

fn set_property(
    edits: &mut Edits<'_>,
    owners: &[&Node],
    path: &[&str],
    new: Option<&str>,
) -> Result<()> {
    let owner = owners[owners.len() - 1];
    let outer = owner.body.as_ref().ok_or_else(broken)?.block;
    let is_extension = |key: &str| {
        // The step times exist both inside and outside the block. Follow the text.
        let is_outside = || owner.children().iter().any(|child| child.key.is(key));
        Block::Extension.find(key).is_some() && !is_outside()
    };
    let (block, key, rest) = match (outer, path) {
        (Block::Terrain, [group, key, rest @ ..]) if group.eq_ignore_ascii_case("k8vavoom") => {
            (Block::Extension, key, rest)
        }
        (Block::Terrain, [key, rest @ ..]) if is_extension(key) => (Block::Extension, key, rest),
        (_, [key, rest @ ..]) => (outer, key, rest),
        (_, []) => return Err(Error::invalid(FORMS)),
    };
    let keyword = match write::keyword(block, key) {
        Err(unknown) if new.is_none() && rest.is_empty() => {
            return remove_unknown(edits, owners, key).then_some(()).ok_or(unknown);
        }
        keyword => keyword?,
    };
    let pattern = (!rest.is_empty()).then(|| rest.join("/"));
    if pattern.is_some() && (keyword.shape != Shape::Glob || new.is_some()) {
        return Err(Error::invalid(format_args!("nothing lies below `{}`", keyword.name)));
    }
    match new
        .map(|text| read_value(keyword.shape, text))
        .filter(|value| *value != Value::Flag(false))
    {
        Some(value) => put(edits, owner, block, keyword, &value)?,
        None => {
            let all = owners.iter().flat_map(|owner| uses(owner, block, keyword));
            all.filter(|node| pattern.as_ref().is_none_or(|pattern| says(node, pattern)))
                .for_each(|node| edits.remove(node.span()));
        }
    }
    Ok(())
}

/// Removes a key that no engine knows, such as a misspelt one. Says if there was any.
fn remove_unknown(edits: &mut Edits<'_>, owners: &[&Node], key: &str) -> bool {
    let children = owners.iter().flat_map(|owner| owner.children());
    let nodes = children.flat_map(|child| std::iter::once(child).chain(child.children()));
    nodes.filter(|node| node.key.is(key)).for_each(|node| edits.remove(node.span()));
    !edits.is_empty()
}

fn says(node: &Node, text: &str) -> bool {
    node.arguments.first().is_some_and(|first| first.is(text))
}

/// Reads a value as it is typed on a command line. What does not fit stays text, for
/// [`write::lines`] to refuse.
fn read_value(shape: Shape, text: &str) -> Value {
    let lower = text.to_ascii_lowercase();
    let words: Vec<_> = lower.split_whitespace().collect();
    let range = |a, b| Some(Value::Range([number::float(a)?, number::float(b)?]));
    let value = match (shape, &words[..]) {
        (Shape::Flag, ["true" | "yes" | "on" | "1"]) => Some(Value::Flag(true)),
        (Shape::Flag, ["false" | "no" | "off" | "0"]) => Some(Value::Flag(false)),
        (Shape::Integer, [word]) => number::integer(word).map(Value::Integer),
        (Shape::Float | Shape::Alpha, [word]) => number::float(word).map(Value::from),
        (Shape::Time | Shape::Alpha, [a, b]) | (Shape::Alpha, ["random", a, b]) => range(a, b),
        (Shape::Shade, ["flatpic", "maxout", word]) => number::integer(word).map(Value::flatpic),
        _ => None,
    };
    value.unwrap_or_else(|| text.into())
}

/// The nodes of a keyword in a statement.
pub(crate) fn uses<'a>(
    owner: &'a Node,
    block: Block,
    keyword: &Keyword,
) -> impl Iterator<Item = &'a Node> {
    let holders = std::iter::once(owner).chain(owner.children());
    let holders =
        holders.filter(move |node| node.body.as_ref().is_some_and(|body| body.block == block));
    holders.flat_map(Node::children).filter(|node| node.is(keyword.name))
}

/// Gives a property a value in such a way that nothing later in the statement undoes it.
pub(crate) fn put(
    edits: &mut Edits<'_>,
    owner: &Node,
    block: Block,
    keyword: &Keyword,
    value: &Value,
) -> Result<()> {
    let lines = write::lines(block, keyword.name, value)?.join("\n");
    let mut old = uses(owner, block, keyword).last();
    if keyword.shape == Shape::Glob {
        let is_there = |text| uses(owner, block, keyword).any(|node| says(node, text));
        return if value.as_text().is_some_and(is_there) {
            Ok(())
        } else {
            append(edits, owner, block, &lines, None)
        };
    }
    let mut rivals = owner.descendants().filter(|node| {
        node.keyword.is_some_and(|other| other.name != keyword.name && other.overlaps(keyword))
    });
    if keyword.shape == Shape::Flag {
        rivals.for_each(|rival| edits.remove(rival.span()));
    } else if let Some(overridden) =
        old.take_if(|old| rivals.any(|rival| rival.span().start > old.span().start))
    {
        edits.remove(overridden.span());
    }
    match old.map(|old| (old, &old.arguments[..])) {
        Some((_, [])) if keyword.shape == Shape::Flag => {}
        Some((old, [])) => edits.replace(old.span(), lines),
        Some((old, [first, ..])) => {
            edits.replace(
                first.span().start..old.span().end,
                lines[keyword.name.len()..].trim_start(),
            );
        }
        None => append(edits, owner, block, &lines, Some(keyword))?,
    }
    Ok(())
}

/// Adds lines at the end of a block, and the `k8vavoom` block itself if need be.
fn append(
    edits: &mut Edits<'_>,
    owner: &Node,
    block: Block,
    lines: &str,
    keyword: Option<&Keyword>,
) -> Result<()> {
    let body = owner.body.as_ref().ok_or_else(broken)?;
    if body.block != block {
        return match body.nodes.iter().rfind(|node| node.is("k8vavoom")) {
            Some(extension) => append(edits, extension, block, lines, keyword),
            None => {
                append(edits, owner, body.block, &write::braced("k8vavoom", &[lines.into()]), None)
            }
        };
    }
    // A flag's rivals are on their way out, so they cannot be written after.
    let is_leaving = |node: &Node| {
        keyword
            .zip(node.keyword)
            .is_some_and(|(new, old)| new.shape == Shape::Flag && new.overlaps(old))
    };
    let is_open = |node: &Node| node.body.as_ref().is_some_and(|body| body.close.is_none());
    match body.nodes.iter().rfind(|node| !is_leaving(node)) {
        Some(last) if !last.problems.is_empty() && last.keyword.is_some() || is_open(last) => {
            return Err(broken());
        }
        Some(last) => edits.insert_after(last.span(), lines),
        None => {
            let opening = body.open.as_ref().map_or_else(|| owner.head_span(), |open| open.span());
            edits.insert_inside(opening, INDENT, lines);
        }
    }
    Ok(())
}
