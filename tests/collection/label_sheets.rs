use crate::building::with_paths;
use lookalike::exchange::label_sheet::{LabelSheet, LabelSheetError, read};

fn sheet(bytes: impl AsRef<[u8]>) -> Result<LabelSheet, LabelSheetError> {
    read(bytes.as_ref(), &with_paths(&["set/0.jpg", "set/1.jpg", "set/x/twin.jpg", "set/y/twin.jpg"]).records)
}

#[test]
fn every_way_of_saving_gives_the_same_labels() {
    let clean = "path,label\nset/0.jpg,café crème\nset/1.jpg,\"1,5\"\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 13] = [
        clean.as_bytes(),
        "No,image_id,label\n1,0,café crème\n0,1,\"1,5\"".as_bytes(),
        "file,group,label\n0.jpg,train,café crème\n1.jpg,test,\"1,5\"".as_bytes(),
        "path,label\nimages/0.jpg,café crème\nimages/1.jpg,\"1,5\"".as_bytes(),
        &utf16,
        b"path;label\r\nset/0.jpg;caf\xe9 cr\xe8me\r\nset/1.jpg;1,5\r\n",
        "\u{feff}sep=;\nMy labels;\n;\nLabel;Note;File\ncafé crème;a;0.JPG\n;;\n1,5;b;1.jpg".as_bytes(),
        "0.jpg\tcafé crème\r1.jpg\t1,5\r".as_bytes(),
        "path,label\nC:\\Users\\me\\set\\0.jpg, café crème \n./set/1.jpg,\"1,5\"".as_bytes(),
        "image,class\n0,café crème\n1,\"1,5\"".as_bytes(),
        ",path,label\n1,set/0.jpg,café crème\n0,set/1.jpg,\"1,5\"".as_bytes(),
        "Bild;Art\n0.jpg;café crème\n1.jpg;1,5".as_bytes(),
        "Title\n\npath|label|\n0.jpg|café crème|\n1.jpg|1,5|".as_bytes(),
    ];
    for variant in variants {
        let labels = sheet(variant).unwrap().labels;
        assert_eq!(
            labels,
            [(0, "café crème".to_owned()), (1, "1,5".to_owned())],
            "{}",
            String::from_utf8_lossy(variant)
        );
    }
}

#[test]
fn numeric_labels_are_not_taken_for_file_names() {
    assert_eq!(sheet("1,0.jpg\n0,1.jpg").unwrap().labels, [(0, "1".to_owned()), (1, "0".to_owned())]);
    assert_eq!(sheet("label,id\n1,0\n0,1").unwrap().labels, [(0, "1".to_owned()), (1, "0".to_owned())]);
    assert_eq!(sheet("label,id\n1,0").unwrap().labels, [(0, "1".to_owned())]);
}

#[test]
fn unknown_ambiguous_and_conflicting_rows_are_reported_by_line() {
    let outcome = sheet("path,label\n0.jpg,a\n\ngone.jpg,b\ntwin.jpg,c\n1.jpg,d\n1.jpg,e").unwrap();
    assert_eq!(outcome.labels, [(0, "a".to_owned())]);
    assert_eq!(outcome.unmatched.iter().map(|row| row.line).collect::<Vec<_>>(), [4, 5, 6, 7]);
}

#[test]
fn a_sheet_that_cannot_be_understood_names_the_cause() {
    assert_eq!(sheet("a,b\n0.jpg,x,y"), Err(LabelSheetError::NoLabelColumn));
    assert_eq!(sheet("path,label\nother.jpg,x"), Err(LabelSheetError::NoPaths));
    assert_eq!(sheet(b"PK\x03\x04\0\0"), Err(LabelSheetError::NotText));
}
