//! Reading files that the tests make themselves: sound ones, odd ones and broken ones.

mod files;

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use lookalike::facts::Facts;
use lookalike::picture::PictureError::{self, *};
use lookalike::picture::{Decoded, Format, MAX_FILE_BYTES, Picture, Source};
use lookalike::picture::{decode, decode_within, inspect, prepare, screen};
use lookalike::sample::scene;
use moxcms::ColorProfile;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use self::files::*;
use crate::tests::support::mean_difference;

fn read(file: &[u8]) -> Picture {
    decode(file.into()).unwrap()
}

#[test]
fn what_is_no_picture_is_named_from_its_first_bytes() {
    let cases: [(&[u8], PictureError); 18] = [
        (b"", Empty),
        (b"BMW service history, 2019 to 2024", NotAPicture),
        (b"%PDF-1.7 and so on", NotAPicture),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", Video),
        (b"\0\0\0\x14ftyp3gp4\0\0\0\x003gp4", Video),
        (b"\0\0\0\x14ftypcrx \0\0\0\x01crx ", CameraRaw),
        (b"II*\0\x10\0\0\0CR\x02\0", CameraRaw),
        (b"FUJIFILMCCD-RAW 0201", CameraRaw),
        (&tiff_picture(&[0], [1, 1, 1, 1], &[&[50706, 1]]), CameraRaw),
        (&tiff_picture(&[0], [1, 1, 1, 1], &[&[254, 1], &[330, 60_000]]), CameraRaw),
        (b"<?xml version='1.0'?><svg></svg>", Unsupported("SVG")),
        (b"<!-- Made by hand -->\n<!DOCTYPE svg>\n<svg></svg>", Unsupported("SVG")),
        (b"<!DOCTYPE html><html><svg></svg></html>", NotAPicture),
        (b"P1 is the first of our priorities", NotAPicture),
        (b"v/1\x01\x02\0\0\0", Unsupported("OpenEXR")),
        (b"\x0A\x05\x01\x08\0\0\0\0", Unsupported("PCX")),
        (b"\xFF\x4F\xFF\x51\0\x2F", Unsupported("JPEG 2000")),
        (b"\xFF\x0A\0\0\0\0\0\0\0\0\0\0\0\0", Unsupported("JPEG XL")),
    ];
    for (head, error) in cases {
        assert_eq!(screen(head, 4 << 30), Err(error), "{}", head.escape_ascii());
    }
    let file = scene(0, 8, 8).to_jpeg(80);
    assert_eq!(screen(&file[..16], MAX_FILE_BYTES), Ok(Format::Jpeg));
    assert_eq!(screen(&file[..16], MAX_FILE_BYTES + 1), Err(FileTooLarge));
}

#[test]
fn the_limits_admit_phones_and_panoramas_and_refuse_from_the_header() {
    let claiming = |width: u16, height: u16, progressive| {
        let mut file = jpeg(&scene(0, 8, 8), |encoder| encoder.set_progressive(progressive));
        let frame = file.windows(2).position(|pair| matches!(pair, [0xFF, 0xC0 | 0xC2])).unwrap();
        file[frame + 5..frame + 9].copy_from_slice([height, width].map(u16::to_be_bytes).as_flattened());
        inspect(&file).map(|header| header.memory / 1_000_000)
    };
    assert!(claiming(16_320, 12_240, false).unwrap() < 150);
    assert!(claiming(16_320, 12_240, true).unwrap() > 1200, "three planes of 16-bit coefficients");
    assert!(claiming(30_000, 4_000, false).is_ok());
    assert_eq!(claiming(20_000, 20_000, false), Err(TooManyPixels));
    let deep = tiff(&[], &[&[256, 17_000], &[257, 17_000], &[258, 16], &[262, 2], &[273, 8], &[277, 3], &[279, 1]]);
    assert!(matches!(inspect(&deep), Err(TooMuchMemory { megapixels: 200..289 })));
}

#[test]
fn lossless_formats_give_back_every_pixel() {
    let picture = scene(1, 37, 23);
    let as_tiff = tiff_picture(picture.rgb(), [37, 23, 3, 2], &[]);
    let others =
        [ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Pnm].map(|to| saved(&picture, to));
    for file in [picture.to_png(), as_tiff].into_iter().chain(others) {
        assert_eq!(read(&file), picture);
    }
}

#[test]
fn every_orientation_is_undone_in_every_format_that_has_one() {
    // The stored picture is 0 1 2 over 3 4 5.
    let upright: [&[u8]; 8] = [b"012345", b"210543", b"543210", b"345012", b"031425", b"304152", b"524130", b"251403"];
    let stored = Picture::from_fn(24, 16, |x, y| [40 * (x / 8 + y / 8 * 3) as u8; 3]);
    for (orientation, cells) in (1..).zip(upright) {
        let across = if orientation < 5 { 3 } else { 2 };
        let cell = |x, y| [40 * (cells[(x / 8 + y / 8 * across) as usize] - b'0'); 3];
        let expected = Picture::from_fn(8 * across, 48 / across, cell);
        let as_tiff = tiff_picture(stored.rgb(), [24, 16, 3, 2], &[&[274, orientation]]);
        for file in with_exif(&stored, &tiff(&[], &[&[274, orientation]])).into_iter().chain([as_tiff]) {
            assert!(mean_difference(&read(&file), &expected) < 1.0, "orientation {orientation}");
            assert_eq!(inspect(&file).unwrap().width, expected.width());
        }
    }
}

#[test]
fn transparency_is_laid_on_white() {
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(&[0, 0, 0, 0, 255, 0, 55, 51], 2, 1, ExtendedColorType::Rgba8).unwrap();
    let straight = tiff_picture(&[0, 0, 0, 0, 255, 0, 55, 51], [2, 1, 4, 2], &[&[338, 2]]);
    let premultiplied = tiff_picture(&[0, 0, 0, 0, 51, 0, 11, 51], [2, 1, 4, 2], &[&[338, 1]]);
    for file in [png, straight, premultiplied] {
        assert_eq!(read(&file).pixels(), [[255, 255, 255], [255, 204, 215]]);
    }
}

#[test]
fn a_palette_tiff_shows_its_colours() {
    // Two pixels of one bit and a byte of padding; then two reds, two greens and two blues of 16 bits.
    let data = [0b1000_0000, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6];
    let file = tiff(&data, &[&[256, 2], &[257, 1], &[258, 1], &[262, 3], &[273, 8], &[279, 1], &[320, 3, 6, 10]]);
    assert_eq!(read(&file).pixels(), [[2, 4, 6], [1, 3, 5]]);
}

#[test]
fn a_wide_profile_is_converted_and_an_srgb_one_changes_nothing() {
    let tagged = |picture: &Picture, profile: ColorProfile| {
        jpeg(picture, |encoder| encoder.add_icc_profile(&profile.encode().unwrap()).unwrap())
    };
    let picture = scene(2, 40, 30);
    assert_eq!(read(&tagged(&picture, ColorProfile::new_srgb())), read(&jpeg(&picture, |_| ())));
    // In Display P3, sRGB's pure red is (234, 51, 35).
    let red = read(&tagged(&Picture::from_fn(8, 8, |_, _| [234, 51, 35]), ColorProfile::new_display_p3()));
    assert!(matches!(red.pixel(4, 4), [252..=255, 0..12, 0..12]), "{:?}", red.pixel(4, 4));
}

#[test]
fn heic_pixels_get_the_containers_colours_and_avif_pixels_are_left_alone() {
    let decoded = Some(Decoded { width: 2, height: 1, rgba: &[234, 51, 35, 255, 0, 0, 0, 0] });
    let icc = [b"prof".to_vec(), ColorProfile::new_display_p3().encode().unwrap()].concat();
    for colour in [&icc[..], b"nclx\0\x0C\0\x0D\0\x06\x80"] {
        let prepared = prepare(Source { bytes: &heif(b"heic", b"colr", colour), decoded }).unwrap();
        assert!(matches!(prepared.picture.pixels(), [[252..=255, 0..12, 0..12], [255, 255, 255]]));
        assert_eq!(read(&prepared.working_copy.unwrap()), prepared.picture);
        assert_eq!(
            decode(Source { bytes: &heif(b"avif", b"colr", colour), decoded }).unwrap().pixel(0, 0),
            [234, 51, 35]
        );
    }
    let turned = inspect(&heif(b"heic", b"irot", &[3])).unwrap();
    assert_eq!((turned.format, turned.width, turned.height), (Format::Heic, 1, 2));
}

#[test]
fn a_large_photo_becomes_a_small_jpeg_that_shows_the_same() {
    let photo = scene(3, 3203, 1001);
    for progressive in [false, true] {
        let file = jpeg(&photo, |encoder| encoder.set_progressive(progressive));
        let prepared = prepare(file[..].into()).unwrap();
        assert_eq!((prepared.width, prepared.height, prepared.damaged, prepared.thumbnail), (3203, 1001, false, None));
        assert_eq!(read(&prepared.working_copy.unwrap()), prepared.picture);
        assert!(mean_difference(&prepared.picture, &photo.stretched(401, 126)) < 4.0);
        assert!(mean_difference(&decode_within(file[..].into(), 1000).unwrap(), &photo.shrunk(1000)) < 2.0);
    }
}

#[test]
fn a_small_file_is_its_own_working_copy_and_if_ordinary_its_own_thumbnail() {
    let sideways = tiff(&[], &[&[274, 6]]);
    let cases = [
        (scene(4, 512, 300).to_jpeg(80), false),
        (scene(4, 767, 300).to_jpeg(80), false),
        ([scene(4, 767, 300).to_jpeg(80), vec![0; 150_000]].concat(), true),
        (scene(4, 512, 300).to_png(), true),
        (jpeg(&scene(4, 300, 200), |encoder| encoder.add_exif_metadata(&sideways).unwrap()), true),
    ];
    for (file, needs_thumbnail) in cases {
        let prepared = prepare(file[..].into()).unwrap();
        assert_eq!((prepared.working_copy, prepared.picture), (None, read(&file)));
        let thumbnail = prepared.thumbnail.map(|file| read(&file));
        assert_eq!(thumbnail.map(|picture| picture.width().max(picture.height())), needs_thumbnail.then_some(256));
    }
}

#[test]
fn only_a_jpeg_that_lacks_data_is_damaged() {
    for (width, progressive) in [(200, false), (200, true), (3200, false), (3200, true)] {
        let file = jpeg(&scene(5, width, 64), |encoder| encoder.set_progressive(progressive));
        let (whole, length) = (prepare(file[..].into()).unwrap(), file.len());
        assert!(!whole.damaged);
        for harmless in [file[..length - 2].to_vec(), [&file[..], b"a motion photo's video"].concat()] {
            assert!(prepare(harmless[..].into()).unwrap() == whole, "{width} {progressive}");
        }
        for cut in [file[..length / 2].to_vec(), [&file[..length / 2], &vec![0; length]].concat()] {
            assert!(prepare(cut[..].into()).unwrap().damaged, "{width} {progressive}");
        }
        assert_eq!(prepare(file[..100].into()), Err(Damaged));
    }
}

fn files_of_every_kind() -> Vec<Vec<u8>> {
    let picture = scene(6, 24, 16);
    let profile = ColorProfile::new_adobe_rgb().encode().unwrap();
    let mut files =
        [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Pnm]
            .map(|to| saved(&picture, to))
            .to_vec();
    files.push(jpeg(&picture, |encoder| encoder.add_icc_profile(&profile).unwrap()));
    files.push(jpeg(&scene(6, 3100, 8), |encoder| encoder.set_progressive(true)));
    files.push(tiff_picture(scene(6, 4, 3).rgb(), [4, 3, 3, 2], &[&[274, 6]]));
    files.extend([RADIANCE.to_vec(), red_dds(), heic_with_exif(b"pixi", 6)]);
    files.push(heif(b"heic", b"colr", b"nclx\0\x0C\0\x0D\0\x06\x80"));
    files
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_or_corrupted_file_is_refused_or_gives_a_true_working_copy(
        cut in prop::option::of(any::<Index>()),
        changes in prop::collection::vec(any::<(Index, u8)>(), 0..4),
    ) {
        for mut file in files_of_every_kind() {
            changes.iter().for_each(|(place, byte)| *place.get_mut(&mut file) = *byte);
            file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len())));
            // A changed size may be allowed, but would make the test slow.
            if inspect(&file).is_ok_and(|header| header.memory > 50_000_000) {
                continue;
            }
            Facts::read(&file);
            let source = Source { bytes: &file, decoded: Some(Decoded { width: 2, height: 1, rgba: &[200; 8] }) };
            if let Ok(prepared) = prepare(source) {
                prop_assert!(read(prepared.working_copy.as_ref().unwrap_or(&file)) == prepared.picture);
            }
        }
    }
}

#[test]
fn a_second_page_or_frame_is_noticed() {
    let picture = scene(1, 40, 30);
    for count in [1, 2] {
        let (mut tiff, mut gif) = (Cursor::new(Vec::new()), Vec::new());
        let mut pages = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
        let mut frames = image::codecs::gif::GifEncoder::new(&mut gif);
        for _ in 0..count {
            pages.write_image::<tiff::encoder::colortype::RGB8>(40, 30, picture.rgb()).unwrap();
            frames.encode(picture.rgb(), 40, 30, ExtendedColorType::Rgb8).unwrap();
        }
        drop(frames);
        for file in [tiff.into_inner(), gif] {
            assert_eq!(prepare(file[..].into()).unwrap().has_more_frames, count == 2);
        }
    }
}

#[test]
fn a_tiff_with_the_lowest_bits_first_is_read() {
    let (picture, mut file) = (scene(1, 40, 30), Cursor::new(Vec::new()));
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.new_image::<tiff::encoder::colortype::RGB8>(40, 30).unwrap();
    page.encoder().write_tag(tiff::tags::Tag::FillOrder, 2u16).unwrap();
    page.write_data(&picture.rgb().iter().map(|byte| byte.reverse_bits()).collect::<Vec<_>>()).unwrap();
    assert_eq!(read(file.get_ref()), picture);
}

#[test]
fn radiance_and_dds_files_are_read() {
    assert_eq!(read(RADIANCE).pixels(), [[124; 3], [255; 3]]);
    assert_eq!(read(&red_dds()).pixels(), [[255, 0, 0]; 16]);
}

#[test]
fn a_heif_is_a_picture_by_any_brand_for_stills() {
    for brands in [b"mif1\0\0\0\0mif1heix", b"msf1\0\0\0\0mif1hevc", b"heim\0\0\0\0heimmiaf"] {
        assert_eq!(screen(&boxed(b"ftyp", brands), 1000), Ok(Format::Heic));
    }
}

#[test]
fn exif_turns_a_heic_only_if_its_container_does_not_and_a_cut_one_is_damaged() {
    let prepared = |file: &[u8]| {
        let decoded = Some(Decoded { width: 2, height: 1, rgba: &[0, 0, 0, 255, 9, 9, 9, 255] });
        let prepared = prepare(Source { bytes: file, decoded }).unwrap();
        assert_eq!([inspect(file).unwrap().width, prepared.picture.width()], [prepared.width; 2]);
        (prepared.width, prepared.picture.pixel(0, 0)[0], prepared.damaged)
    };
    assert_eq!(prepared(&heic_with_exif(b"pixi", 6)), (1, 0, false));
    assert_eq!(prepared(&heic_with_exif(b"pixi", 8)), (1, 9, false));
    let turned_by_container = heic_with_exif(b"irot", 6);
    assert_eq!(prepared(&turned_by_container), (2, 0, false));
    assert_eq!(prepared(&turned_by_container[..turned_by_container.len() - 1]), (2, 0, true));
}

#[test]
fn of_two_exif_blocks_the_first_counts() {
    for (orientations, width) in [([6, 1], 16), ([1, 6], 24)] {
        let file = jpeg(&scene(1, 24, 16), |encoder| {
            orientations.iter().for_each(|&turn| encoder.add_exif_metadata(&tiff(&[], &[&[274, turn]])).unwrap());
        });
        assert_eq!([inspect(&file).unwrap().width, read(&file).width()], [width; 2]);
    }
}

#[test]
fn a_pngs_gamma_is_applied_unless_it_is_about_that_of_srgb() {
    let shown = |gamma: u32| {
        let file = Picture::from_fn(1, 1, |_, _| [51; 3]).to_png();
        let chunk = [*b"gAMA", gamma.to_be_bytes()].concat();
        let checksum = crc32fast::hash(&chunk).to_be_bytes();
        read(&[&file[..33], &[0, 0, 0, 4], &chunk, &checksum, &file[33..]].concat()).pixel(0, 0)[1]
    };
    assert!(shown(100_000).abs_diff(124) <= 1, "a fifth of white's light");
    assert_eq!([shown(45_455), shown(45_000), shown(0)], [51; 3]);
}

#[test]
fn a_sensors_few_bits_in_a_16_bit_file_fill_the_range() {
    let cases = [
        ([0, 512, 1023], [0, 128, 255]),
        ([0, 1024, 4095], [0, 64, 255]),
        ([0, 1024, 65_535], [0, 4, 255]),
        ([0, 257, 3 * 257], [0, 1, 3]),
    ];
    for (samples, expected) in cases {
        let (mut as_png, mut as_tiff) = (Vec::new(), Cursor::new(Vec::new()));
        let with_alpha: Vec<u8> =
            samples.iter().flat_map(|&grey| [grey, u16::MAX]).flat_map(u16::to_ne_bytes).collect();
        PngEncoder::new(&mut as_png).write_image(&with_alpha, 3, 1, ExtendedColorType::La16).unwrap();
        let mut encoder = tiff::encoder::TiffEncoder::new(&mut as_tiff).unwrap();
        encoder.write_image::<tiff::encoder::colortype::Gray16>(3, 1, &samples).unwrap();
        assert!(Facts::read(&as_png).is_deep_png);
        for file in [as_png, as_tiff.into_inner()] {
            assert_eq!(read(&file).pixels(), expected.map(|grey| [grey; 3]));
            assert_eq!(Facts::read(&file).is_sensor_data, matches!(samples[2], 1023 | 4095));
        }
    }
}

#[test]
fn white_parts_of_a_transparent_picture_show_in_its_thumbnail() {
    for (side, ink, ground) in [(100, 255, 130..200), (800, 255, 130..200), (100, 0, 250..256)] {
        let is_inside =
            |index: u32| [index % side, index / side].iter().all(|place| place.abs_diff(side / 2) < side / 4);
        let samples: Vec<u8> = (0..side * side).flat_map(|index| [ink, 255 * u8::from(is_inside(index))]).collect();
        let mut file = Vec::new();
        PngEncoder::new(&mut file).write_image(&samples, side, side, ExtendedColorType::La8).unwrap();
        let prepared = prepare(file[..].into()).unwrap();
        let thumbnail = read(&prepared.thumbnail.unwrap());
        assert!(thumbnail.pixel(thumbnail.width() / 2, thumbnail.height() / 2)[0].abs_diff(ink) < 4);
        assert!(ground.contains(&u32::from(thumbnail.pixel(4, 4)[0])));
        assert_eq!(prepared.picture.pixel(4, 4), [255; 3], "descriptors still see it on white");
    }
}

#[test]
fn facts_come_from_the_exif_of_any_format() {
    use exif::{Field, In, Tag, Value};
    let exif = |time: &str| {
        let text = |text: &str| Value::Ascii(vec![text.into()]);
        let fields = [
            (Tag::DateTimeOriginal, text(time)),
            (Tag::Make, text("NIKON CORPORATION")),
            (Tag::Model, text("NIKON D90  ")),
            (Tag::ExposureTime, Value::Rational(vec![(10, 2500).into()])),
            (Tag::FNumber, Value::Rational(vec![(28, 10).into()])),
            (Tag::PhotographicSensitivity, Value::Short(vec![100])),
        ]
        .map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value });
        let (mut writer, mut data) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
        fields.iter().for_each(|field| writer.push_field(field));
        writer.write(&mut data, false).unwrap();
        data.into_inner()
    };
    for (time, taken) in [("2015:07:31 23:30:00", Some("2015-07-31T23:30:00")), ("0000:00:00 00:00:00", None)] {
        for file in with_exif(&scene(1, 24, 16), &exif(time)).into_iter().chain([exif(time)]) {
            let facts = Facts::read(&file);
            assert_eq!(facts.taken.as_deref(), taken);
            assert_eq!(facts.camera.as_deref(), Some("NIKON D90"));
            assert_eq!(facts.exposure.as_deref(), Some("1/250 s, f/2.8, ISO 100"));
        }
    }
    assert_eq!(Facts::read(b"no picture"), Facts { version: lookalike::facts::VERSION, ..Facts::default() });
}
