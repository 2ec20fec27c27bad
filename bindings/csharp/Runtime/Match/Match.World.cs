using System;
using Director.Interop;
using static Director.Interop.Native;

namespace Director
{
    // The match's level, and changes to it.
    public sealed unsafe partial class Match
    {
        /// <summary>Begins a level; null is an open plane. Every agent but those to keep is
        /// despawned. The match takes a reference of its own, so the level may be disposed.
        /// </summary>
        public void SetLevel(Level? level, ReadOnlySpan<ulong> keep = default)
        {
            using var scratch = Scratch.Open();
            CheckAndLog(keep.IsEmpty
                ? director_set_level(Handle, HandleOf(level))
                : director_set_level_keeping(Handle, HandleOf(level), scratch.Arena.Copy(keep),
                    (nuint)keep.Length));
        }

        /// <summary>A new reference to the level as it is now; null on the open plane.</summary>
        public Level? GetLevel() => Held(Level.Retain(director_get_level(Handle), Up));

        /// <summary>The same for the level as it was set, before it was changed.</summary>
        public Level? GetOriginalLevel() =>
            Held(Level.Retain(director_get_original_level(Handle), Up));

        /// <summary>Opens or shuts the door at or beside a point of a grid.</summary>
        public void SetDoor(Vec3 at, bool open)
        {
            Vec3 point = Up.ToDirector(at);
            Check(director_set_door(Handle, (double*)&point, open));
        }

        /// <summary>Opens or closes every link of that name.</summary>
        public void SetLink(string name, bool open)
        {
            using var scratch = Scratch.Open();
            Check(director_set_link(Handle, scratch.Text(name), open));
        }

        /// <summary>Opens or closes a mesh's polygons, solids and links of that name.</summary>
        public void SetArea(string name, bool open)
        {
            using var scratch = Scratch.Open();
            Check(director_set_area(Handle, scratch.Text(name), open));
        }

        /// <summary>Replaces a tile of a mesh with another mesh level; null removes it. It builds
        /// only that tile, and repairs the flow that changes.</summary>
        public void SetTile(string tile, Level? contents)
        {
            using var scratch = Scratch.Open();
            Check(director_set_tile(Handle, scratch.Text(tile), HandleOf(contents)));
        }

        /// <summary>The same for everything of one name.</summary>
        public void ReshapeArea(string name, Level? contents)
        {
            using var scratch = Scratch.Open();
            Check(director_reshape_area(Handle, scratch.Text(name), HandleOf(contents)));
        }

        /// <summary>A cell of a grid, with this match's changes.</summary>
        public CellFlags GetCell(Cell cell) =>
            (CellFlags)director_get_cell(Handle, cell.Column, cell.Row, cell.Floor);

        /// <summary>The same for as many cells of a row as the span holds.</summary>
        public void GetCells(Cell first, Span<CellFlags> cells)
        {
            fixed (CellFlags* flags = cells)
            {
                director_get_cells(Handle, first.Column, first.Row, first.Floor, (byte*)flags,
                    (nuint)cells.Length);
            }
        }

        /// <summary>Changes a cell of a grid, in this match alone.</summary>
        public void SetCell(Cell cell, CellFlags flags) =>
            Check(director_set_cell(Handle, cell.Column, cell.Row, cell.Floor, (byte)flags));

        /// <summary>Replaces a rectangle of a grid, row by row. An empty span leaves the cells or
        /// the heights as they are.</summary>
        public void SetCells(Cell first, int width, int height, ReadOnlySpan<CellFlags> cells,
            ReadOnlySpan<float> heights = default)
        {
            GridSpace.RequireCells((long)width * height, cells.Length, heights.Length);
            director_patch patch;
            director_patch_init(&patch, (nuint)sizeof(director_patch));
            (patch.x, patch.y, patch.floor) = (first.Column, first.Row, first.Floor);
            (patch.width, patch.height) = ((uint)width, (uint)height);
            fixed (CellFlags* flags = cells.Portable())
            fixed (float* ground = heights.Portable())
            {
                patch.cells = (byte*)flags;
                patch.heights = ground;
                Check(director_set_cells(Handle, &patch));
            }
        }

        /// <summary>Moves a grid by whole cells. New cells are walls until they are set.</summary>
        public void MoveGrid(int columns, int rows) =>
            Check(director_move_grid(Handle, columns, rows));

        /// <summary>Computes flow with the cells as they are now.</summary>
        public void RecomputeFlow() => Check(director_recompute_flow(Handle));

        /// <summary>Adds spots, or replaces those with the same ids.</summary>
        public void SetSpots(ReadOnlySpan<Spot> spots)
        {
            using var scratch = Scratch.Open();
            director_spot* given = scratch.Arena.Allocate<director_spot>(spots.Length);
            for (int i = 0; i < spots.Length; i++)
            {
                given[i] = spots.Portable()[i].ToNative(Up, scratch.Arena);
            }
            Check(director_set_spots(Handle, given, (nuint)spots.Length));
        }

        /// <summary>An id that the match does not have is ignored.</summary>
        public void RemoveSpots(ReadOnlySpan<long> ids)
        {
            using var scratch = Scratch.Open();
            Check(director_remove_spots(Handle, scratch.Arena.Copy(ids), (nuint)ids.Length));
        }

        /// <summary>Removes every spot.</summary>
        public void ClearSpots() => Check(director_clear_spots(Handle));

        /// <summary>A copy of the match's spots, in no particular order.</summary>
        public Spot[] GetSpots() => Held(Level.ReadAll(i => (IntPtr)director_spot_at(Handle, i),
            spot => new Spot((director_spot*)spot, Up)));

        /// <summary>Gives the distance on foot from each spot to where a player is now; negative
        /// if there is no way. They replace the player's earlier walks.</summary>
        public void SetWalks(long player, ReadOnlySpan<long> spots, ReadOnlySpan<double> walks)
        {
            RequireOneEach(spots.Length, walks.Length);
            using var scratch = Scratch.Open();
            Check(director_set_walks(Handle, player, scratch.Arena.Copy(spots),
                scratch.Arena.Copy(walks), (nuint)spots.Length));
        }

        private Handle HandleOf(Level? level) => level == null || level.Up == Up
            ? level?.Handle ?? Handle.Null
            : throw new ArgumentException($"The level's up is {level.Up}, and the match's {Up}.");
    }
}
