using System;
using Director.Interop;
using static Director.Interop.Native;

namespace Director
{
    /// <summary>A reference to an immutable level, which matches and threads can share. Make one
    /// with a <see cref="LevelBuilder"/>, or read one.</summary>
    public sealed unsafe partial class Level : IDisposable
    {
        internal Level(IntPtr adopted, UpAxis up)
        {
            Handle = new Handle(adopted, director_level_release);
            Up = up.Checked();
        }

        /// <summary>The C handle, for <see cref="Native"/>.</summary>
        public Handle Handle { get; }

        /// <summary>The game's axes. A match that uses the level must have the same.</summary>
        public UpAxis Up { get; }

        /// <summary>Reads a level file of any format. With <see cref="LevelOptions.ReadFile"/>
        /// nothing comes from disk.</summary>
        public static Level Read(string path, UpAxis up, LevelOptions? options = null)
        {
            using var scratch = Scratch.Open();
            using var reading = new LevelReading(options, up);
            director_level_options given = reading.ToNative(scratch.Arena);
            IntPtr made;
            Status status = director_level_read(scratch.Text(path), &given, &made, scratch.Message,
                Scratch.MessageCapacity);
            return reading.Finish(scratch, status, made)!;
        }

        /// <summary>Reads the level that a match's rules declare, or gives null if they declare
        /// none. The path is the one that the rules were loaded from.</summary>
        public static Level? ReadDeclared(Match match, string rulesPath,
            LevelOptions? options = null)
        {
            using var scratch = Scratch.Open();
            using var reading = new LevelReading(options, match.Up);
            director_level_options given = reading.ToNative(scratch.Arena);
            IntPtr made;
            Status status = director_level_read_declared(match.Handle, scratch.Text(rulesPath),
                null, &given, &made, scratch.Message, Scratch.MessageCapacity);
            GC.KeepAlive(match);
            return reading.Finish(scratch, status, made);
        }

        /// <summary>Reads a text level. Of <paramref name="placing"/>, it uses the cell size, the
        /// origin and the floor height.</summary>
        public static Level FromText(string text, UpAxis up, GridSpace? placing = null,
            string name = "level.txt")
        {
            using var scratch = Scratch.Open();
            director_grid grid = (placing ?? new GridSpace()).ToNative(up);
            IntPtr made;
            scratch.Check(director_level_from_text(scratch.Text(name),
                scratch.Arena.Text(text, out nuint length), length, &grid, &made, scratch.Message,
                Scratch.MessageCapacity));
            return new Level(made, up);
        }

        /// <summary>Reads what <see cref="ToBytes"/> gave.</summary>
        public static Level FromBytes(ReadOnlySpan<byte> baked, UpAxis up)
        {
            using var scratch = Scratch.Open();
            IntPtr made;
            scratch.Check(director_level_from_bytes(scratch.Arena.Copy(baked), (nuint)baked.Length,
                null, &made, scratch.Message, Scratch.MessageCapacity));
            return new Level(made, up);
        }

        /// <summary>A level that a recording was played on, counted from 0.</summary>
        public static Level FromRecording(ReadOnlySpan<byte> recording, UpAxis up, int index = 0)
        {
            using var scratch = Scratch.Open();
            IntPtr made;
            scratch.Check(director_level_from_recording(scratch.Arena.Copy(recording),
                (nuint)recording.Length, (nuint)index, null, &made, scratch.Message,
                Scratch.MessageCapacity));
            return new Level(made, up);
        }

        /// <summary>The same for a file of any length, which is read a little at a time.</summary>
        public static Level FromRecordingFile(string path, UpAxis up, int index = 0)
        {
            using var scratch = Scratch.Open();
            IntPtr made;
            scratch.Check(director_level_from_recording_file(scratch.Text(path), (nuint)index,
                null, &made, scratch.Message, Scratch.MessageCapacity));
            return new Level(made, up);
        }

        /// <summary>Whether bytes begin as a baked level does.</summary>
        public static bool LooksLikeBakedLevel(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* start = bytes.Portable())
            {
                return director_looks_like_baked_level(start, (nuint)bytes.Length);
            }
        }

        /// <summary>The baked level, which is the same on every platform.</summary>
        public byte[] ToBytes()
        {
            nuint length;
            DirectorException.Check(director_level_to_bytes(Handle, null, 0, &length));
            var bytes = new byte[length];
            fixed (byte* start = bytes)
            {
                DirectorException.Check(director_level_to_bytes(Handle, start, length, &length));
            }
            return bytes;
        }

        /// <summary>The level as a file that designers can simulate and inspect.</summary>
        public string ToJson()
        {
            using var sink = new TextSink();
            DirectorException.Check(director_level_write(Handle, TextSink.Function, sink.User));
            return sink.Text;
        }

        /// <summary>Gives up this reference.</summary>
        public void Dispose() => Handle.Dispose();

        internal static Level? Retain(IntPtr level, UpAxis up)
        {
            using var borrowed = new Handle(level, null);
            return borrowed.IsInvalid ? null : new Level(director_level_retain(borrowed), up);
        }
    }
}
