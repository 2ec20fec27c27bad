using System;
using System.IO;
using System.Threading;
using static Director.Tests.Expect;

namespace Director.Tests
{
    internal static class LifetimeTests
    {
        public static void WhatIsDisposedThrowsAndMayBeDisposedAgain()
        {
            Match match = Playing(Horde);
            LiveReload live = match.StartLive(new LiveOptions { Port = null });
            Level level = Level.FromText("S..E", UpAxis.Y);
            match.SetLevel(level);
            level.Dispose();
            Throws<ObjectDisposedException>(() => match.SetLevel(level));
            using Level again = match.GetLevel()!;
            match.Dispose();
            match.Dispose();
            True(match.Commands.Count == 0 && live.Handle.IsClosed);
            Throws<ObjectDisposedException>(() => match.Tick(1));
            Throws<ObjectDisposedException>(live.Poll);
            Equal(again.Length, 3);
        }

        // Mono takes any word on any stack for a reference, so it may keep one match by chance.
        // A leak would keep them all.
        public static void AMatchThatIsDroppedIsFreedThoughItsCallbackHoldsIt() =>
            True(DroppedMatchIsFreed() || DroppedMatchIsFreed() || DroppedMatchIsFreed());

        private static bool DroppedMatchIsFreed()
        {
            WeakReference? native = null;
            // On another thread, to leave nothing on this one's stack.
            var making = new Thread(() =>
            {
                Match match = Playing(Horde);
                match.SetFunction("time", _ => match.Time);
                match.StartLive(new LiveOptions { Port = null });
                match.Record(new MemoryStream());
                match.Tick(1);
                native = new WeakReference(match.Handle, trackResurrection: true);
            });
            making.Start();
            making.Join();
            for (int i = 0; i < 10; i++)
            {
                Thread.Sleep(10);
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            return !native!.IsAlive;
        }
    }
}
