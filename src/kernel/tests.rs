use super::self_check::Trial;
use super::*;

fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

/// What [`Trial::run`] should give, one bit at a time and straight from the definitions.
fn bit_by_bit(trial: &Trial) -> Vec<u64> {
    let wiring = &trial.wiring;
    let bits = 1 << trial.target_variables;
    let mut result = vec![0; bits / 64];
    for colouring in 0..bits {
        let has_colour = |variable: u8| (colouring >> variable & 1 == 1) == wiring.colour;
        let in_mill = wiring.mills.iter().any(|&[a, b]| has_colour(a) && has_colour(b))
            && bit(&trial.counting, colouring);
        let read: usize = (0..wiring.variables)
            .filter(|&variable| variable != usize::from(wiring.pivot))
            .map(|variable| (colouring >> variable & 1) << wiring.sources[variable])
            .sum();
        let admitted = has_colour(wiring.pivot) && in_mill == (trial.mills == Mills::Inside);
        let is_set = admitted && bit(&trial.source[trial.source.row_words()..], read);
        result[colouring / 64] |= u64::from(is_set) << (colouring % 64);
    }
    for cell in 0..bits >> trial.cell.shift() {
        let (word, mask) = trial.cell.place(cell);
        result[word] = result[word] & !mask | (result[word] & mask).max(trial.before[word] & mask);
    }
    result.iter().rev().map(|word| word.reverse_bits()).collect()
}

#[test]
fn every_kernel_gathers_as_the_bit_by_bit_version_does() {
    for seed in 0..1500 {
        let trial = Trial::new(seed).unwrap();
        let expected = bit_by_bit(&trial);
        for kernel in Kernel::available() {
            assert!(trial.run(kernel) == expected, "{kernel:?}, seed {seed}: {:?}", trial.wiring);
        }
    }
}

#[test]
fn every_kernel_passes_the_check_before_a_solve() {
    for kernel in Kernel::available() {
        assert!(kernel.agrees_with_portable().unwrap(), "{kernel:?}");
    }
}

#[test]
fn short_rows_reverse_and_fill_their_padding() {
    let mut random = fastrand::Rng::with_seed(1);
    for kernel in Kernel::available() {
        for variables in 0..=9 {
            let mut row = Buffer::new(9);
            row.fill_with(|| random.u64(..));
            let before = row.to_vec();
            kernel.reverse(&mut row, variables);
            truth::fill_padding(&mut row, variables);
            for index in 0..512 {
                assert_eq!(bit(&row, index), bit(&before, !index % (1 << variables)), "{kernel:?}");
            }
        }
    }
}
