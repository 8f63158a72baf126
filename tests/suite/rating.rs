//! Budgets and admission.

use aether_avatar::AvatarRatingBucket::*;
use aether_avatar::*;

use crate::support::*;

#[test]
fn budgets_are_inclusive() {
    let budget = PerformanceBudgetTable::default();
    for (metric, maxima) in [
        (Metric::Triangles, [10_000, 25_000, 50_000, 75_000]),
        (Metric::Bones, [90, 150, 256, 400]),
        (Metric::MaterialSlots, [2, 8, 16, 32]),
        (Metric::TextureMib, [18, 40, 75, 150]),
    ] {
        let rate = |count| validate_avatar(&AvatarMeshStats::default().with(metric, count), &budget);
        assert_eq!(maxima.map(rate), [S, A, B, C]);
        assert_eq!(maxima.map(|most| rate(most + 1)), [A, B, C, OverBudget]);
    }
}

#[test]
fn worst_metric_decides_but_springs_never_do() {
    let mesh_stats = AvatarMeshStats::default().with(Metric::Triangles, 12_000).with(Metric::Bones, 200);
    let mesh_stats = mesh_stats.with(Metric::SpringJoints, 5_000);
    let budget = PerformanceBudgetTable::default();
    let rating: AvatarRatingBucket = validate_avatar(&mesh_stats, &budget);
    assert_eq!(rating, B);
    assert_eq!([S, A, B, C].map(|world_minimum_rating| rating < world_minimum_rating), [true, true, false, false]);
    let advice: Vec<String> = budget.advice(&mesh_stats, S).iter().map(ToString::to_string).collect();
    assert_eq!(advice, ["remove 2,000 triangles to reach S", "remove 110 bones to reach S"]);
}

#[test]
fn world_refuses_an_avatar_below_its_own_minimum_and_names_the_metric() {
    let model = pip();
    assert_eq!(model.rating(), S);
    let triangles = model.indices().len() as u64 / 3;
    let mut config = WorldConfig::default();
    config.budget = config.budget.with(Metric::Triangles, [10, triangles - 25, triangles, triangles]);
    config.minimum_rating = B;
    World::new(config).unwrap().add_avatar(&model).unwrap();
    config.minimum_rating = A;
    assert_refused(
        World::new(config).unwrap().add_avatar(&model),
        ErrorKind::Blocked,
        "remove 25 triangles to reach A",
    );
}

#[test]
fn trusted_model_is_admitted_whatever_its_rating_until_it_is_saved() {
    let mut config = WorldConfig::default();
    config.budget = config.budget.with(Metric::Triangles, [10; 4]);
    let mut world = World::new(config).unwrap();
    let mut options = LoadOptions::default();
    options.is_trusted = true;
    let trusted = Model::load(&PIP, &options).unwrap();
    world.add_avatar(&trusted).unwrap();
    world.add_avatar(&trusted.with_simplified(&trusted.simplified()).unwrap()).unwrap();
    let saved = Model::load(&trusted.to_aavatar(), &LoadOptions::default()).unwrap();
    assert_refused(world.add_avatar(&saved), ErrorKind::Blocked, "triangles");
}
