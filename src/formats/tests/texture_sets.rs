use crate::formats::texture_set::{TextureRole, group_into_sets, is_green_down};

/// Describes each material by its name and the suffixes of its colour, normal and height maps.
fn materials(start: &str, endings: &str) -> Vec<String> {
    let endings = Vec::from_iter(endings.split(' '));
    let stems = Vec::from_iter(endings.iter().map(|ending| format!("{start}{ending}")));
    let described = group_into_sets(&stems, None).into_iter().filter_map(|set| {
        let with = |has_role: fn(TextureRole) -> bool| {
            set.images.iter().find(|image| has_role(image.1)).map(|image| endings[image.0])
        };
        let others =
            [with(|role| role == TextureRole::Normal), with(|role| matches!(role, TextureRole::Height(_)))];
        let [normal, height] = others.map(|ending| ending.unwrap_or("-"));
        Some(format!("{}: {} {normal} {height}", set.name, with(|role| role == TextureRole::Colour)?))
    });
    described.collect()
}

#[test]
fn each_tools_names_give_one_material() {
    for (start, endings, wanted) in [
        ("T_Cliff_", "AO D E H M N ORM R S", "cliff: D N H"),
        ("T_MossyRock_", "BC MRA N", "mossy rock: BC N -"),
        ("T_vd3kdfs_2K_", "B N ORDp", "vd3kdfs: B N ORDp"),
        (
            "Moss_",
            "AlbedoTransparency Emission Height MetallicSmoothness Normal",
            "moss: AlbedoTransparency Normal Height",
        ),
        ("Clay_", "BaseMap MaskMap NormalMap SpecularSmoothness", "clay: BaseMap NormalMap -"),
        (
            "Slate_",
            "Anisotropy Base_Color Height Mixed_AO Normal_DirectX Normal_OpenGL",
            "slate: Base_Color Normal_OpenGL Height",
        ),
        ("Slate_", "BaseColor OcclusionRoughnessMetallic Normal SpecularColor", "slate: BaseColor Normal -"),
        ("slate_", "ambientocclusion basecolor normal roughness specularLevel", "slate: basecolor normal -"),
        (
            "abc_",
            "2K_Albedo 2K_Bump 2K_Cavity 2K_Displacement 2K_Fuzz 2K_NormalBump 2K_Normal Preview",
            "abc: 2K_Albedo 2K_Normal 2K_Displacement",
        ),
        (
            "GroundPeat016_",
            "COL_VAR1_2K COL_VAR2_2K DISP_2K DISP16_2K GLOSS_2K NRM_2K REFL_2K Sphere",
            "ground peat016: COL_VAR1_2K NRM_2K DISP16_2K",
        ),
        (
            "Tiles01_",
            "COL_4K_METALNESS METALNESS_4K_METALNESS NRM_4K_METALNESS",
            "tiles01: COL_4K_METALNESS NRM_4K_METALNESS -",
        ),
        (
            "Poliigon_Grass_4585_",
            "AmbientOcclusion BaseColor Normal ORM Preview1",
            "poliigon grass 4585: BaseColor Normal -",
        ),
        (
            "Rock023",
            " _2K-JPG_Color _2K-JPG_NormalDX _2K-JPG_NormalGL",
            "rock023: _2K-JPG_Color _2K-JPG_NormalGL -",
        ),
        (
            "rusty_metal_",
            "arm_4k diff_4k disp_4k metal_4k nor_dx_4k rough_4k",
            "rusty metal: diff_4k nor_dx_4k disp_4k",
        ),
        ("rough_plaster_", "diff_4k nor_gl_4k", "rough plaster: diff_4k nor_gl_4k -"),
        ("Scree", "Albedo AO Height Normal", "scree: Albedo Normal Height"),
        ("ground_", "alb_ht nrm_rgh", "ground: alb_ht nrm_rgh -"),
        ("", "albedo_sand normal_sand roughness_sand", "sand: albedo_sand normal_sand -"),
        ("", "albedo ao normal", ": albedo normal -"),
        ("", "Rough_Rock", "rough rock: Rough_Rock - -"),
        ("", "Мох Мох_n", "мох: Мох Мох_n -"),
    ] {
        assert_eq!(materials(start, endings), [wanted], "{start}{endings}");
    }
}

#[test]
fn variants_stay_apart_and_other_maps_are_no_material() {
    assert_eq!(materials("Rock_", "A B C"), ["rock a: A - -", "rock b: B - -", "rock c: C - -"]);
    assert_eq!(materials("T_Rock_", "A_D A_N B_D"), ["rock a: A_D A_N -", "rock b: B_D - -"]);
    assert_eq!(materials("sand_", "albedo_01 albedo_02 normal_02").len(), 2);
    assert_eq!(materials("", "Rock Rock_Normal Rock_Mossy").len(), 2);
    assert_eq!(materials("Rock_", "Roughness AO ORM MaskMap Normal Height"), [""; 0]);
}

#[test]
fn a_normal_maps_name_or_its_sets_tell_its_convention() {
    for (normal, other, wanted) in [
        ("a_NormalDX", "", Some(true)),
        ("a_DX_Normal", "", Some(true)),
        ("a_NormalDirectX", "", Some(true)),
        ("a_nor_gl_4k", "", Some(false)),
        ("T_a_N", "", Some(true)),
        ("T_a_Normal_OpenGL", "", Some(false)),
        ("a_Normal", "a_OcclusionRoughnessMetallic", Some(true)),
        ("a_N", "a_ORM", None),
        ("a_Normal", "a_MetallicSmoothness", Some(false)),
        ("a_NRM_2K", "a_COL_2K", None),
    ] {
        assert_eq!(is_green_down(normal, [other].into_iter()), wanted, "{normal}");
    }
}
