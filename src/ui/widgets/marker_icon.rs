//! The glyph of each kind of marker.

use lucide_icons::Icon;

use crate::world::MarkerIcon;

pub(crate) fn glyph(icon: MarkerIcon) -> Icon {
    match icon {
        MarkerIcon::Pin => Icon::MapPin,
        MarkerIcon::Player => Icon::UserRound,
        MarkerIcon::Gem => Icon::Gem,
        MarkerIcon::Heart => Icon::Heart,
        MarkerIcon::Bolt => Icon::Zap,
        MarkerIcon::Shield => Icon::Shield,
        MarkerIcon::Sword => Icon::Sword,
        MarkerIcon::Key => Icon::KeyRound,
        MarkerIcon::Coins => Icon::Coins,
        MarkerIcon::Chest => Icon::Package,
        MarkerIcon::Star => Icon::Star,
        MarkerIcon::Crown => Icon::Crown,
        MarkerIcon::Flag => Icon::Flag,
        MarkerIcon::Target => Icon::Target,
        MarkerIcon::Door => Icon::DoorOpen,
        MarkerIcon::Skull => Icon::Skull,
        MarkerIcon::Camera => Icon::Video,
        MarkerIcon::Light => Icon::Lightbulb,
        MarkerIcon::Sound => Icon::Volume2,
        MarkerIcon::Talk => Icon::MessageCircle,
    }
}
