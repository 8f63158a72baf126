//! Helpers for lists whose items refer to each other by index.

/// Keeps the items for which `is_kept` is true, in order. Returns each item's new index, or `None` if it was removed.
pub(super) fn retain_marked<T>(items: &mut Vec<T>, is_kept: &[bool]) -> Vec<Option<u32>> {
    let mut marks = is_kept.iter();
    items.retain(|_| marks.next() == Some(&true));
    let mut new_indices = 0..;
    is_kept.iter().map(|&is_kept| if is_kept { new_indices.next() } else { None }).collect()
}

/// Finds the connected components of a mesh by union-find. Returns, for each vertex, the lowest vertex of its
/// component.
pub(super) fn connected_components(vertex_count: usize, triangles: impl Iterator<Item = [usize; 3]>) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..vertex_count).collect();
    for triangle in triangles {
        let roots = triangle.map(|vertex| find_root(&mut parents, vertex));
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        for root in roots {
            parents[root] = lowest;
        }
    }
    (0..vertex_count).map(|vertex| find_root(&mut parents, vertex)).collect()
}

/// Returns the root of a vertex's set, and halves the path to it on the way.
fn find_root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}
