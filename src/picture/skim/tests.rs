//! The skim is held equal to `zune-jpeg`.

use crate::picture::jpeg::{decoded_at_an_eighth, skimmed};
use jpeg_encoder::{ColorType, Encoder, QuantizationTableType, SamplingFactor};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::Rng;
use std::path::Path;

const SAMPLINGS: [SamplingFactor; 4] =
    [SamplingFactor::F_1_1, SamplingFactor::F_2_1, SamplingFactor::F_1_2, SamplingFactor::F_2_2];

prop_compose! {
    /// From flat, where blocks end at once, to pure noise, where they run to their last coefficient.
    fn baseline_file()(
        (width, height) in (1..90u16, 1..90u16),
        (noise, seed) in (0..=255u8, any::<u64>()),
        (sampling, is_grey) in (0..4usize, prop::bool::weighted(0.25)),
        (quality, restarts) in (1..=100u8, 0..6u16),
        steps in prop::option::of(prop::collection::vec(1..40u16, 64)),
    ) -> Vec<u8> {
        let (mut file, mut random) = (Vec::new(), crate::random::seeded(seed));
        let mut encoder = Encoder::new(&mut file, quality);
        encoder.set_sampling_factor(if is_grey { SamplingFactor::F_1_1 } else { SAMPLINGS[sampling] });
        encoder.set_restart_interval(restarts);
        // For colour, this encoder would then write a scan for each component.
        encoder.set_optimized_huffman_tables(is_grey && restarts == 0);
        if let Some(steps) = steps {
            let table = || QuantizationTableType::Custom(Box::new(steps.clone().try_into().unwrap()));
            encoder.set_quantization_tables(table(), table());
        }
        let (colour, channels) = if is_grey { (ColorType::Luma, 1) } else { (ColorType::Rgb, 3) };
        let count = usize::from(width) * usize::from(height) * channels;
        let sample = |at: usize| ((at / 7 + at % channels * 80) as u8).wrapping_add(random.random_range(0..=noise));
        encoder.encode(&(0..count).map(sample).collect::<Vec<_>>(), width, height, colour).unwrap();
        file
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_ordinary_file_is_skimmed_to_the_decoders_pixels(file in baseline_file()) {
        prop_assert_eq!(skimmed(&file), Some(decoded_at_an_eighth(&file).unwrap()));
    }

    #[test]
    fn a_file_that_is_cut_short_is_left_to_the_decoder(file in baseline_file(), cut in any::<prop::sample::Index>()) {
        prop_assert_eq!(skimmed(&file[..cut.index(file.len())]), None);
    }

    #[test]
    fn a_damaged_file_is_declined_or_gives_a_picture_of_its_size(
        mut file in baseline_file(),
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file) = byte);
        if let (Some(ours), Some(theirs)) = (skimmed(&file), decoded_at_an_eighth(&file)) {
            prop_assert_eq!(ours.len(), theirs.len());
        }
    }
}

fn files_under(folder: &Path) -> Vec<std::path::PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs LOOKALIKE_DATA"]
fn real_files_are_skimmed_to_the_decoders_pixels() {
    for path in files_under(&crate::tests::support::in_data("")) {
        let file = std::fs::read(&path).unwrap();
        match skimmed(&file) {
            Some(ours) => assert!(Some(ours) == decoded_at_an_eighth(&file), "{path:?}"),
            None => assert!(!path.parent().unwrap().ends_with("camera"), "{path:?} was declined"),
        }
    }
}
