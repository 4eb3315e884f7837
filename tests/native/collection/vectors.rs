use crate::tests::collection::building::with_paths;
use lookalike::exchange::vector_file;
use lookalike::own::Metric;

fn read(file: &[u8]) -> Result<Vec<f32>, String> {
    let collection = with_paths(&["set/a/0.jpg", "set/b/1.jpg", "set/é/my 2.jpg"]);
    vector_file::index(file.to_vec(), &collection.records, Metric::Euclidean).map(|index| index.values().to_vec())
}

#[test]
fn vectors_are_the_same_however_the_file_was_saved() {
    let files = [
        "set/a/0.jpg,1.5,2\nset/b/1.jpg,-3,4e0\nset/é/my 2.jpg,5,6",
        "\u{feff}path,x,y\r\n\"my 2.JPG\",5,6\r\n\r\n0.jpg, 1.5, 2\r\n,,\r\n1.jpg,-3,4,\r\n",
        "My vectors, version 2\n\nfile;x;y\n0.jpg;1,5;2\n1.jpg;-3;4\nmy 2.jpg;5;6\n",
        "C:\\data\\set\\a\\0.jpg\t1.5\t2\nb\\1.jpg\t-3\t4\n./set/é/my 2.jpg\t5\t6\n",
        "0.jpg 1.5 2\n1.jpg -3 4\n\"my 2.jpg\" 5 6\n",
        // As pandas writes them: with its index and numbered columns, with labels, and with the path last.
        ",path,0,1\n0,1.jpg,-3,4\n1,0.jpg,1.5,2\n2,my 2.jpg,5,6\n",
        "path,0,1\n0.jpg,1.5,2\n1.jpg,-3,4\nmy 2.jpg,5,6\n",
        "path,label,x,y\n0.jpg,cat,1.5,2\n1.jpg,dog,-3,4\nmy 2.jpg,cat,5,6\n",
        "path,label,x,y\n0.jpg,7,1.5,2\n1.jpg,8,-3,4\nmy 2.jpg,7,5,6\n",
        "0,1,path\n1.5,2,0.jpg\n-3,4,1.jpg\n5,6,my 2.jpg\n",
        ",0,1,path\n0,1.5,2,0.jpg\n1,-3,4,1.jpg\n2,5,6,my 2.jpg\n",
    ];
    let utf16: Vec<u8> = format!("\u{feff}{}", files[0]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in files.iter().map(|file| file.as_bytes()).chain([&utf16[..]]) {
        assert_eq!(read(file), Ok(vec![1.5, 2.0, -3.0, 4.0, 5.0, 6.0]), "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn a_fault_is_refused_by_name() {
    let cases = [
        ("0.jpg,1\n1.jpg,nan\nmy 2.jpg,1", "Number 1 in the vector of “set/b/1.jpg” is NaN"),
        ("0.jpg,1\n1.jpg,1e99\nmy 2.jpg,1", "“set/b/1.jpg” is infinite"),
        ("0.jpg,1,2\n1.jpg,1\nmy 2.jpg,1,2", "“set/b/1.jpg” has 1 numbers, but that of “set/a/0.jpg” has 2"),
        ("0.jpg,1,2\n1.jpg,,2\nmy 2.jpg,1,2", "Line 2: “” in the vector of “1.jpg” is not a number"),
        ("0.jpg,,2\n1.jpg,1,2\nmy 2.jpg,1,2", "Line 1: “” in the vector of “0.jpg” is not a number"),
        ("0.jpg,N/A,2\n1.jpg,1,2\nmy 2.jpg,1,2", "Line 1: “N/A” in the vector of “0.jpg” is not a number"),
        ("0.jpg,1\ngone.jpg,1", "Line 2: No picture has the path “gone.jpg”"),
        ("gone.jpg,1\n0.jpg,1\n1.jpg,1\nmy 2.jpg,1", "Line 1: No picture has the path “gone.jpg”"),
        ("0.jpg,1\n1.jpg,1", "“set/é/my 2.jpg” has no vector"),
        ("0.jpg,1\n1.jpg,1\nb/1.jpg,2", "“set/b/1.jpg” has more than one vector"),
        ("", "No line names a picture"),
    ];
    for (file, cause) in cases {
        let refusal = read(file.as_bytes()).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
