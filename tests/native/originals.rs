//! Comparing originals: what is a plain reduction of what.

use image::codecs::png::PngEncoder;
use image::imageops::{self, FilterType};
use image::{ExtendedColorType, ImageEncoder, RgbImage};
use lookalike::copies::Relation::{self, Different, FirstIsReduction, SecondIsReduction, Versions};
use lookalike::copies::{Difference, Reduction, compare};
use lookalike::picture::{Original, Picture, decode};
use lookalike::random::seeded;
use lookalike::sample::scene;
use rand::Rng;

use crate::tests::support::in_data;

fn relation(first: &[u8], second: &[u8]) -> Relation {
    let [first, second] = [first, second].map(|file| Original::read(file.into()).unwrap());
    compare(&first, &second)
}

fn read(file: &[u8]) -> Picture {
    decode(file.into()).unwrap()
}

/// A scene with a sensor's grain.
fn photo(seed: u64) -> Picture {
    let (scene, mut random) = (scene(seed, 324, 243), seeded(seed));
    Picture::from_fn(324, 243, |x, y| {
        let grain = random.random_range(-9..=9);
        scene.pixel(x, y).map(|sample| sample.saturating_add_signed(grain))
    })
}

/// By the `image` crate, which shares no code with the comparison.
fn resized(picture: &Picture, scale: f32, filter: FilterType) -> Picture {
    let image = RgbImage::from_raw(picture.width(), picture.height(), picture.rgb().to_vec()).unwrap();
    let [width, height] = [picture.width(), picture.height()].map(|side| (side as f32 * scale).round() as u32);
    Picture::new(width, height, imageops::resize(&image, width, height, filter).into_raw())
}

fn mapped(picture: &Picture, change: impl Fn([f32; 3]) -> [f32; 3]) -> Picture {
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        change(picture.pixel(x, y).map(f32::from)).map(|sample| sample.round() as u8)
    })
}

/// A JPEG `file` with one more segment.
fn with_segment(file: &[u8], marker: u8, content: &[u8]) -> Vec<u8> {
    [&file[..2], &[0xFF, marker], &(2 + content.len() as u16).to_be_bytes(), content, &file[2..]].concat()
}

fn with_exif(file: &[u8], tag: exif::Tag, value: exif::Value) -> Vec<u8> {
    let field = exif::Field { tag, ifd_num: exif::In::PRIMARY, value };
    let (mut writer, mut data) = (exif::experimental::Writer::new(), std::io::Cursor::new(Vec::new()));
    writer.push_field(&field);
    writer.write(&mut data, true).unwrap();
    with_segment(file, 0xE1, &[b"Exif\0\0", &data.get_ref()[..]].concat())
}

fn dated(file: &[u8], second: u8) -> Vec<u8> {
    let time = format!("2020:01:01 11:00:{second:02}");
    with_exif(file, exif::Tag::DateTimeOriginal, exif::Value::Ascii(vec![time.into()]))
}

/// The copies of `file` that add nothing to it, each with its name and whether it must be recognised as that.
fn plain_copies(file: &[u8]) -> Vec<(&'static str, bool, Vec<u8>)> {
    let picture = read(file);
    let at = |scale, filter| resized(&picture, scale, filter);
    vec![
        ("quality 40", true, picture.to_jpeg(40)),
        ("quality 70", true, picture.to_jpeg(70)),
        ("a half", true, at(0.5, FilterType::Lanczos3).to_jpeg(85)),
        ("three quarters", true, at(0.75, FilterType::Triangle).to_jpeg(92)),
        ("a third, as PNG", true, at(0.33, FilterType::CatmullRom).to_png()),
        ("quality 98", false, picture.to_jpeg(98)),
        ("PNG", false, picture.to_png()),
        ("doubled", false, at(2.0, FilterType::Lanczos3).to_jpeg(95)),
        ("doubled by repeating pixels", false, at(2.0, FilterType::Nearest).to_png()),
        ("enlarged by a fifth", false, at(1.2, FilterType::CatmullRom).to_jpeg(75)),
    ]
}

#[test]
fn an_original_without_metadata_is_the_source_of_its_plain_copies() {
    for seed in 0..4 {
        let original = photo(seed).to_jpeg(85);
        for (name, must_be_found, copy) in plain_copies(&original) {
            let found = relation(&original, &copy);
            let is_right = matches!(found, SecondIsReduction(_)) || !must_be_found && matches!(found, Versions(_));
            assert!(is_right, "{name} of photo {seed}: {found:?}");
            assert_eq!(relation(&copy, &original), found.reversed());
        }
    }
}

#[test]
fn a_jpeg_is_the_source_of_its_png_and_a_png_of_its_jpeg() {
    let (lossless, jpeg) = (photo(4).to_png(), photo(4).to_jpeg(90));
    assert_eq!(relation(&lossless, &jpeg), SecondIsReduction(Reduction::Coarser));
    assert_eq!(relation(&jpeg, &read(&jpeg).to_png()), SecondIsReduction(Reduction::Resaved));
    let doubled = resized(&read(&jpeg), 2.0, FilterType::CatmullRom).to_png();
    assert_eq!(relation(&jpeg, &doubled), SecondIsReduction(Reduction::Enlarged));
}

#[test]
fn a_photo_that_a_tag_turns_is_the_source_of_its_upright_export() {
    for orientation in 2..=8 {
        let original = with_exif(&photo(5).to_jpeg(80), exif::Tag::Orientation, exif::Value::Short(vec![orientation]));
        let found = relation(&original, &read(&original).to_png());
        assert_eq!(found, SecondIsReduction(Reduction::Resaved), "orientation {orientation}");
    }
}

#[test]
fn a_small_copy_with_more_detail_than_the_large_one_stays() {
    let found = relation(&photo(6).to_jpeg(15), &resized(&photo(6), 0.8, FilterType::Lanczos3).to_jpeg(95));
    assert!(matches!(found, Versions(_)), "{found:?}");
}

#[test]
fn a_slight_change_of_tone_or_framing_is_no_reduction() {
    let original = photo(7).to_jpeg(90);
    let changes: [fn([f32; 3]) -> [f32; 3]; 4] = [
        |pixel| pixel.map(|sample| sample + 3.0),
        |pixel| pixel.map(|sample| (sample - 128.0) * 1.06 + 128.0),
        |[red, green, blue]| [red * 1.04, green, blue * 0.96],
        |pixel| pixel.map(|sample| sample + 0.2 * (sample - pixel[1])),
    ];
    for edited in changes.map(|change| mapped(&read(&original), change)) {
        for copy in [edited.to_jpeg(75), edited.shrunk(160).to_jpeg(85)] {
            assert_eq!(relation(&original, &copy), Versions(Difference::Tone));
        }
    }
    let trimmed = read(&original).cropped([0.0, 0.0, 0.99, 0.99]).to_jpeg(70);
    assert_eq!(relation(&original, &trimmed), Versions(Difference::Framing));
}

#[test]
fn one_letter_tells_two_screens_apart() {
    let screen = |last: u16| {
        let letters: Vec<u16> = seeded(1).random_iter().take(39).chain([last]).collect();
        Picture::from_fn(1600, 900, |x, y| {
            let (letter, across, down) = (x.wrapping_sub(500) / 8, x % 8 / 2, y.wrapping_sub(300) / 2);
            let is_ink = across < 3
                && down < 5
                && letters.get(letter as usize).is_some_and(|bits| bits >> (down * 3 + across) & 1 == 1);
            if is_ink { [20; 3] } else { [255; 3] }
        })
    };
    let [one, other] = [0b111_101_111_101_111, 0b111_001_111_001_111].map(screen);
    for copy in [other.to_png(), other.to_jpeg(80), other.shrunk(1200).to_png()] {
        assert_eq!(relation(&one.to_png(), &copy), Different);
    }
    assert_eq!(relation(&one.to_png(), &one.to_jpeg(80)), SecondIsReduction(Reduction::Coarser));
    assert_eq!(relation(&one.to_png(), &one.shrunk(800).to_png()), SecondIsReduction(Reduction::Smaller));
}

#[test]
fn transparency_counts_where_white_hides_it() {
    let badge = |white_until: u32| {
        let pixel = |x: u32| if x < 20 { [200, 0, 0, 255] } else { [255, 255, 255, 255 * u8::from(x < white_until)] };
        let (rgba, mut file): (Vec<u8>, _) = ((0..64 * 64).flat_map(|index| pixel(index % 64)).collect(), Vec::new());
        PngEncoder::new(&mut file).write_image(&rgba, 64, 64, ExtendedColorType::Rgba8).unwrap();
        file
    };
    assert_eq!(relation(&badge(30), &badge(45)), Different);
    assert_eq!(relation(&badge(30), &read(&badge(30)).to_jpeg(95)), Versions(Difference::Transparency));
}

#[test]
fn a_file_stays_that_holds_anything_the_other_lacks() {
    let original = photo(8).to_jpeg(90);
    let small = read(&original).shrunk(160).to_jpeg(80);
    let richer = [
        dated(&small, 0),
        with_segment(&small, 0xFE, b"Grandmother, on the left"),
        with_segment(&small, 0xED, b"Photoshop 3.0\x008BIM keywords"),
        with_segment(&small, 0xE1, b"http://ns.adobe.com/xap/1.0/\0<x:xmpmeta>five stars</x:xmpmeta>"),
        [&small[..], b"a motion photo's video"].concat(),
    ];
    for copy in richer {
        assert_eq!(relation(&original, &copy), Versions(Difference::Metadata));
    }
    assert_eq!(relation(&dated(&original, 0), &dated(&small, 0)), SecondIsReduction(Reduction::Smaller));
    assert_eq!(relation(&dated(&original, 0), &dated(&small, 1)), Versions(Difference::CaptureTime));
    assert_eq!(relation(&original, &dated(&original, 0)), FirstIsReduction(Reduction::Stripped));
    assert_eq!(relation(&original[..original.len() - 300], &small), Versions(Difference::Unchecked));
}

#[test]
fn a_16_bit_file_is_no_reduction_of_one_that_agrees_in_8_bits() {
    let picture = photo(9);
    let deep = |low: u16| {
        let samples: Vec<u16> = picture.rgb().iter().map(|&level| (257 * u16::from(level)) ^ low).collect();
        let image = image::ImageBuffer::<image::Rgb<u16>, _>::from_raw(picture.width(), picture.height(), samples);
        let mut file = std::io::Cursor::new(Vec::new());
        image.unwrap().write_to(&mut file, image::ImageFormat::Png).unwrap();
        file.into_inner()
    };
    assert!(matches!(relation(&deep(0), &deep(21)), Versions(_)));
}

#[test]
fn pictures_of_a_few_pixels_are_compared_without_a_fault() {
    for (width, height) in [(1, 1), (7, 90), (8, 8), (9, 17), (33, 8), (600, 9)] {
        let picture = scene(9, width, height);
        for copy in [picture.to_jpeg(50), picture.shrunk(width.max(height) * 9 / 10 + 1).to_png()] {
            assert!(!matches!(relation(&picture.to_png(), &copy), FirstIsReduction(_)), "{width}x{height}");
        }
    }
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn real_photos_are_kept_and_their_ordinary_copies_listed() {
    let (mut ordinary, mut listed, mut all) = (0, 0, 0);
    for number in (3..1000).step_by(10) {
        let original = std::fs::read(in_data(&format!("wang/{number}.jpg"))).unwrap();
        for (name, is_ordinary, copy) in plain_copies(&original) {
            let found = relation(&original, &copy);
            assert!(!matches!(found, FirstIsReduction(_)), "{name} of {number}: {found:?}");
            (all, ordinary) = (all + 1, ordinary + usize::from(is_ordinary));
            listed += usize::from(is_ordinary && matches!(found, SecondIsReduction(_)));
        }
    }
    println!("{all} copies; {listed} of the {ordinary} smaller or coarser ones are listed");
    assert!(listed as f64 >= 0.95 * ordinary as f64);
}
