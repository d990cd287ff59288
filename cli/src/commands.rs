//! One module a command: arguments in, a library call, a report out.

mod build;
mod cat;
mod check;
mod conversion;
mod decode;
mod diff;
mod draw;
mod edit;
mod extract;
mod fastspr;
mod formats;
mod gallery;
mod list;
mod manual;
mod merge;
mod pack;
mod repack;
mod run;
mod set;
mod show;
mod skin;
mod terrain;
mod things;
mod verify;

use anyhow::Result;

use crate::app::App;

macro_rules! commands {
    ($($variant:ident($arguments:ty),)+) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($variant($arguments),)+
        }

        impl Command {
            pub(crate) fn run(self, app: &mut App) -> Result<()> {
                match self {
                    $(Self::$variant(command) => command.run(app),)+
                }
            }
        }
    };
}

commands! {
    List(list::List),
    Cat(cat::Cat),
    Show(show::Show),
    Extract(extract::Extract),
    Pack(pack::Pack),
    Decode(decode::Decode),
    Encode(decode::Encode),
    Verify(verify::Verify),
    Check(check::Check),
    Add(edit::Add),
    Replace(edit::Replace),
    Remove(edit::Remove),
    Rename(edit::Rename),
    Move(edit::Move),
    Set(set::Set),
    Unset(set::Unset),
    Merge(merge::Merge),
    Diff(diff::Diff),
    Repack(repack::Repack),
    Things(things::Things),
    Terrain(terrain::Terrain),
    Skin(skin::Skin),
    Fastspr(fastspr::FastSpr),
    Run(run::Run),
    Build(build::Build),
    Gallery(gallery::Gallery),
    Draw(draw::Draw),
    Formats(formats::Formats),
    Completions(manual::Completions),
    Man(manual::Man),
}
