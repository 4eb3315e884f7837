use crate::tests::collection::building::{collection_of, record};
use lookalike::collection::{CollectionError, Filter, Id, Listing, Record, Sorting};
use lookalike::facts::Facts;

/// Two hours ahead of UTC. File 2 was changed at 23:30 UTC on 31 July 2015, and file 3 has no date at all.
fn browse(filter: Filter) -> Result<Listing, CollectionError> {
    let taken = |id, time: &str| Record {
        facts: Some(Facts { taken: Some(time.into()), ..Facts::default() }),
        ..record(id, &id.to_string(), time)
    };
    let changed = |id, modified| Record { modified, ..record(id, &id.to_string(), "") };
    let records = vec![
        taken(0, "2015-07-31T23:30:00"),
        taken(1, "2015-07-01T00:00:00"),
        changed(2, 1_438_385_400_000.0),
        changed(3, 0.0),
    ];
    collection_of(records).records.browse(&filter, |_| 7_200_000.0)
}

fn between(from: &str, to: &str) -> Result<Vec<Id>, CollectionError> {
    browse(Filter { from: Some(from.into()), to: Some(to.into()), ..Filter::default() }).map(|listing| listing.ids)
}

#[test]
fn a_range_includes_both_days_and_a_file_date_stands_in_by_the_local_clock() {
    assert_eq!(between("2015-07-01", "2015-07-31"), Ok(vec![0, 1]));
    assert_eq!(between("2015-08-01", "2015-08-01"), Ok(vec![2]));
    assert_eq!(between("1900-01-01", "2100-01-01"), Ok(vec![0, 1, 2]));
    for day in ["2015-02-30", "2015-7-1", "31.07.2015", ""] {
        assert_eq!(between(day, "2016-01-01"), Err(CollectionError::NotADay(day.into())));
    }
    assert!(matches!(between("2016-01-01", "2015-01-01"), Err(CollectionError::Backwards { .. })));
}

#[test]
fn pictures_without_a_date_come_last_in_both_directions() {
    let newest = browse(Filter { sort: Sorting::Newest, ..Filter::default() }).unwrap();
    let months: Vec<_> = newest.months.iter().map(|month| (month.month.as_str(), month.count)).collect();
    assert_eq!((newest.ids.clone(), months), (vec![2, 0, 1, 3], vec![("2015-08", 1), ("2015-07", 2), ("", 1)]));
    assert_eq!(browse(Filter { sort: Sorting::Oldest, ..Filter::default() }).unwrap().ids, [1, 0, 2, 3]);
}
