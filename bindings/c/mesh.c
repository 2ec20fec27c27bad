/* The public calls that read a finished mesh. */
#include "core/space/mesh/solids.h"
#include "core/space/mesh/surface.h"

#include <director/mesh.h>

const director_mesh_summary *director_level_mesh(const director_level *level) {
    const dr_mesh_level *ours = dr_mesh_level_of(level);
    return ours ? &ours->summary : NULL;
}

const director_polygon *director_level_polygon(const director_level *level, size_t index) {
    const dr_mesh_level *ours = dr_mesh_level_of(level);
    return ours && index < ours->polygons.count ? &ours->polygons.items[index].shown : NULL;
}

bool director_level_triangle(const director_level *level, size_t index, double corners[9]) {
    const dr_mesh_level *ours = dr_mesh_level_of(level);
    dr_point points[3];
    if (!ours || !corners || index >= ours->summary.triangles)
        return false;
    dr_mesh_triangle(ours, (uint32_t)index, points);
    for (size_t i = 0; i < 3; i++)
        dr_point_store(points[i], corners + 3 * i);
    return true;
}

const director_mesh_link *director_level_mesh_link(const director_level *level, size_t index) {
    const dr_mesh_level *ours = dr_mesh_level_of(level);
    return ours && index < ours->links.count ? &ours->links.items[index] : NULL;
}

const director_island *director_level_island(const director_level *level, size_t index) {
    const dr_mesh_level *ours = dr_mesh_level_of(level);
    return ours && index < ours->islands.count ? &ours->islands.items[index] : NULL;
}

const director_polygon *director_level_polygon_at(const director_level *level, const double at[3],
                                                  double ground[3]) {
    const dr_mesh_level *ours = dr_mesh_level_of(level);
    int64_t work = 0;
    if (!ours || !at || !dr_point_is_valid(dr_point_of(at)))
        return NULL;
    dr_footing footing = dr_mesh_footing(ours, dr_point_of(at), &work);
    if (ground && footing.polygon != DR_NO_INDEX)
        dr_point_store(dr_solids_floor(&(dr_mesh){ours, ours->closed}, footing.point, &work),
                       ground);
    return director_level_polygon(level, footing.polygon);
}
