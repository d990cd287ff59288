//! The elements that Gamacon and its platformer load, with their attributes and children.

use std::fmt;

use lumpkit_core::text::Printable;
use serde::{Deserialize, Serialize};

/// What the engine reads an attribute as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Integer,
    Number,
    /// An integer, or in later games a percentage.
    Length,
    /// A number, or `auto`.
    Extent,
    /// Binary digits.
    Layers,
    Text,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal { $($attribute:ident: $type:ident),* } [$($child:ident),*])*) => {
        /// What an element is.
        #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
            /// An element of a later engine, or of one game.
            Other(String),
        }

        impl Kind {
            /// The element's name.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$kind => $name,)*
                    Self::Other(name) => name,
                }
            }

            pub(crate) fn attributes(&self) -> &'static [(&'static str, Type)] {
                match self {
                    $(Self::$kind => &[$((stringify!($attribute), Type::$type)),*],)*
                    Self::Other(_) => &[],
                }
            }

            pub(crate) fn children(&self) -> &'static [Kind] {
                match self {
                    $(Self::$kind => &[$(Self::$child),*],)*
                    Self::Other(_) => &[],
                }
            }
        }

        /// Names are case-sensitive.
        impl From<String> for Kind {
            fn from(name: String) -> Self {
                match &*name {
                    $($name => Self::$kind,)*
                    _ => Self::Other(name),
                }
            }
        }
    };
}

kinds! {
    /// The root of a scene.
    Scene "gc_scene" {} [Data, Entities]
    /// The assets that a scene loads.
    Data "data" {} [Sprite, Music, Font]
    /// A picture.
    Sprite "sprite" { src: Text, name: Text, repeated: Text } []
    /// A piece of music.
    Music "music" { src: Text } []
    /// A font.
    Font "font" { src: Text } []
    /// A list of entities, and the root of a prefab.
    Entities "gc_entities" {} [Entity]
    /// One entity. An `id` above 0 is fixed.
    Entity "gc_entity" { id: Integer } [
        Transform, Renderer, FixedToCamera, Parallax, Collision, FrictionGiver, Friction, Movable,
        Controllable, Keyboard, Gravity, Walk, Jump, Live, Win, Kill, Timer, CameraFollow
    ]
    /// Places the entity.
    Transform "transform_component" {} [Position, Size]
    /// A place.
    Position "Position" { x: Length, y: Length } []
    /// A width and height.
    Size "Size" { x: Length, y: Length } []
    /// Draws a sprite, or with `text` a string in the font that `src` names.
    Renderer "renderer" { src: Text, text: Text, vertex: Text } [Rect, Animation]
    /// A part of a sprite.
    Rect "Rect" { width: Extent, height: Extent, top: Number, left: Number } []
    /// A run of frames across a sprite.
    Animation "animation" { name: Text, frame_count: Integer, frame_rate: Number, default: Text } [Rect]
    /// Keeps the entity at one place on the screen.
    FixedToCamera "fixed_to_cam" { x: Length, y: Length, width: Length, height: Length } [Position]
    /// Scrolls the texture as the entity moves.
    Parallax "parallax_component" { speed: Number } []
    /// Collides with entities that share a layer.
    Collision "collision_component" { layer: Layers } []
    /// Slows what touches it.
    FrictionGiver "friction_giver" { value: Number } []
    /// Is slowed by the air, and by friction givers.
    Friction "friction_component" { value: Number } []
    /// Can be moved.
    Movable "movable_component" {} []
    /// Takes input.
    Controllable "controllable_component" {} []
    /// Gives input from SFML key codes.
    Keyboard "keyboard_controller" { left: Integer, right: Integer, jump: Integer, up: Integer, down: Integer } []
    /// Falls.
    Gravity "gravity_component" { force: Integer } []
    /// Walks.
    Walk "walk_action" { acceleration: Integer, idle_trigger: Integer } []
    /// Jumps.
    Jump "jump_action" { acceleration: Integer, counterforce: Integer, step_count: Integer } []
    /// Has lives, without end if `count` is 0 or less.
    Live "live_component" { count: Integer } []
    /// Wins the game when touched.
    Win "win_component" {} []
    /// Kills when touched.
    Kill "kill_component" {} []
    /// Counts down seconds, then kills.
    Timer "timer_component" { time: Integer } []
    /// Is followed by the camera.
    CameraFollow "camerafollow_component" {} []
}

impl Kind {
    pub(crate) fn type_of(&self, attribute: &str) -> Option<Type> {
        self.attributes().iter().find(|(name, _)| *name == attribute).map(|&(_, kind)| kind)
    }

    pub(crate) fn attribute_names(&self) -> impl Iterator<Item = &'static str> {
        self.attributes().iter().map(|&(name, _)| name)
    }

    /// What later versions of the engine also load here. These are kept untyped.
    pub(crate) fn later_children(&self) -> &'static [&'static str] {
        match self {
            Self::Data => &["tiles", "camera"],
            Self::Entities => &["button", "panel", "text", "camera"],
            Self::Entity => &[
                "clickable_component",
                "vertex_component",
                "map_linker",
                "tag_component",
                "tooltip_component",
                "input_component",
            ],
            _ => &[],
        }
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.as_str().into()
    }
}

/// The name, safe for a terminal.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(self.as_str()).fmt(f)
    }
}
