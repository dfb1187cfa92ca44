using System;

namespace Patterns.Player
{
    /// Plays a pool's script. It moves the bullets in flight itself, as an engine's scene does.
    public sealed class Gun : Simulation
    {
        enum Trigger { Refill, Schedule, Recall }

        sealed class Padded : Bullet
        {
            public byte[] Payload;
        }

        bool mayDrop;
        IBulletPool pool;
        Trigger trigger;
        float targetRadius;
        int[] counts;
        Shot[] shots;
        Bullet[] flying;
        int live, step, nextShot;
        ulong dropped, returned;

        public static Func<Simulation> Read(Func<Func<Bullet>, int, IBulletPool> twin)
        {
            int padding = Pipe.Number();
            Func<Bullet> create = () => new Bullet();
            if (Pipe.Number() == 1) create = () => new Prefab("Bullet");
            if (padding > 0) create = () => new Padded { Payload = new byte[padding] };
            int capacity = Pipe.Number(), mostLive = Pipe.Number();
            var gun = new Gun
            {
                mayDrop = mostLive > capacity,
                targetRadius = Pipe.Float(),
                trigger = (Trigger)Pipe.Number(),
                counts = Pipe.List<int>(),
                shots = Pipe.List<Shot>(),
            };
            return () =>
            {
                var fresh = (Gun)gun.MemberwiseClone();
                fresh.flying = new Bullet[mostLive];
                fresh.pool = twin(create, capacity);
                return fresh;
            };
        }

        public override void Frame()
        {
            int due = trigger == Trigger.Refill ? counts[0] - live : counts[step];
            if (++step == counts.Length) step = 0;
            for (int i = 0; i < due; i++)
            {
                Bullet bullet = pool.Get();
                if (bullet == null) dropped++;
                else (flying[live++] = bullet).Launch(shots[nextShot]);
                if (++nextShot == shots.Length) nextShot = 0;
            }
            Operations += (ulong)due;
            if (trigger == Trigger.Recall) Recall();
            else Update();
        }

        public override bool HasRunDry => dropped > 0 && !mayDrop;

        public override ulong Checksum()
        {
            Recall();
            return returned + Digest(Operations, dropped, 0);
        }

        void Update()
        {
            for (int i = 0; i < live;)
            {
                if (flying[i].Fly(targetRadius)) PutAway(i);
                else i++;
            }
        }

        void Recall()
        {
            while (live > 0) PutAway(live - 1);
        }

        /// The last bullet fills the gap.
        void PutAway(int index)
        {
            Bullet bullet = flying[index];
            flying[index] = flying[--live];
            flying[live] = null;
            returned += Digest(Bits(bullet.Position), (ulong)bullet.Id << 32 | bullet.FramesLeft);
            bullet.Active = false;
            pool.Release(bullet);
        }
    }
}
