//! The commands that know no format. One module each: arguments in, a library call, a report out.

mod cat;
mod check;
mod decode;
mod diff;
mod edit;
mod extract;
mod formats;
mod list;
mod manual;
mod merge;
mod pack;
mod repack;
#[cfg(feature = "script")]
mod run;
mod set;
mod show;
mod verify;

use anyhow::Result;

use crate::app::App;

macro_rules! commands {
    ($($(#[$gate:meta])? $variant:ident($arguments:ty),)+) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($(#[$gate])? $variant($arguments),)+
        }

        impl Command {
            /// The definition of the one command that has a name.
            pub(crate) fn definition_of(name: &str) -> Option<clap::Command> {
                $($(#[$gate])? if name == stringify!($variant).to_lowercase() {
                    let command = clap::Command::new(name.to_owned());
                    return Some(<$arguments as clap::Args>::augment_args(command));
                })+
                None
            }

            pub(crate) fn run(self, app: &mut App) -> Result<()> {
                match self {
                    $($(#[$gate])? Self::$variant(command) => command.run(app),)+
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
    #[cfg(feature = "script")]
    Run(run::Run),
    Formats(formats::Formats),
    Completions(manual::Completions),
    Man(manual::Man),
}
