use proptest::prelude::*;

use crate::formats::points::read;
use crate::testing::seeded;

#[test]
fn a_table_gives_the_same_points_however_it_was_saved() {
    for text in [
        "10.5,-20.25\n1200,7\n",
        " 10.5 , -20.25\n\n1.2e3, +7",
        "10,5;-20,25\n1200;7",
        "10,5\t-20,25\t\n1.200,0\t7\t",
        "10,5 −20,25\n  1200    7",
        "\"10,5\",\"-20,25\"\n\"1200\",\"7\"",
        "\"10.5\",\"-20.25\"\n\"1,200\",\"7\"",
        "sep=;\nX;Y\n10,5;-20,25\n;\n1200;7",
        "Survey 3 of 2024,,\n,,\nid,Northing (m),Easting (m)\n1,-20.25,10.5\n2,7,1200",
        "fid,name,POINT_X,POINT_Y,z\n1,\"Camp, 2\nnorth\",10.5,-20.25,3\n2,,1200,7,",
        "# x y\n10.5 -20.25 # camp\n# more\n1200 7",
        "camp,10.5,-20.25\nford,1200,7",
        "WKT,id\n\"POINT (10.5 -20.25)\",1\n\"Point Z (1200 7 3)\",2",
        "no,x,y\n-,m,m\n#1,10.5,-20.25\n#2,1200,7",
        "x|y\n10.5|-20.25\n1200|7",
    ] {
        let table = read(text).unwrap_or_else(|cause| panic!("{text}: {cause}"));
        assert_eq!((table.points, table.warning), (vec![[10.5, -20.25], [1200.0, 7.0]], None), "{text}");
    }
    assert!(read("").unwrap().points.is_empty());
    assert!(read("x,y\n").unwrap().points.is_empty());
    for text in ["10.5 20 3\n7 8 9", "Rechtswert,Hochwert\n10.5,20\n7,8", "lat,lon\n20,10.5\n8,7"] {
        let table = read(text).unwrap();
        assert_eq!(table.points, [[10.5, 20.0], [7.0, 8.0]], "{text}");
        assert!(table.warning.is_some(), "{text}");
    }
}

#[test]
fn what_is_unclear_or_mistyped_is_refused_by_its_line() {
    for (text, cause) in [
        ("1O,20\n30,40", "line 1: "),
        ("10,20\n\n30,4o", "line 3: "),
        ("x,y\n10,20\n30", "line 3: "),
        ("10,20\nnan,inf", "line 2: "),
        ("10,20\n3o,4o\n5,6", "line 2: "),
        ("x,y\n1,2\nx,y\n3,4", "line 3: "),
        ("1,2\nx,y\n3,4", "line 2: "),
        ("#DIV/0!,20\n3,4", "line 1: "),
        ("\"x\" \"y\"\n\"1\" 10.5 20.25", "line 2: it has 3 fields"),
        ("x,y,name\n1,10,20,a\n2,30,40,NA", "Give each column a name"),
        ("here", "line 1: "),
        ("1,10,20\n2,30,40", "names the columns x and y"),
        ("10,5,20,25", "names the columns x and y"),
        ("x,y\n10,5,20,25", "line 2: it has more numbers"),
        ("1,200\t7", "could be 1200 or 1.200"),
        ("1.2.3,4", "1.2.3 is not a number"),
    ] {
        let error = read(text).err().unwrap_or_else(|| panic!("{text} is read")).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn plain_points_come_back_exactly(points in prop::collection::vec([-9e4..9e4_f64, -9e4..9e4_f64], 1..5), style in 0..4_usize) {
        let line = |[x, y]: &[f64; 2]| format!("{x}{}{y}\n", [",", ";", "\t", " "][style]);
        prop_assert_eq!(read(&String::from_iter(points.iter().map(line))).unwrap().points, points);
    }

    #[test]
    fn any_text_gives_finite_points_or_names_a_line(text in "([0-9]{1,4}|[-.,;\t \n\"#()−exy]|POINT){0,24}") {
        match read(&text) {
            Ok(table) => prop_assert!(table.points.as_flattened().iter().all(|number| number.is_finite())),
            Err(cause) => prop_assert!(cause.to_string().starts_with("line ")),
        }
    }
}
