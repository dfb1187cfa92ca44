// The pool that `twins.rs` registers. For each shot it plays one frame of several small games.

using System;

namespace Patterns
{
    public sealed class TenGames : IBulletPool
    {
        const int GameCount = 10, LiveBullets = 30;

        readonly Func<Bullet> create;
        readonly Bullet[][] games = new Bullet[GameCount][];

        public TenGames(Func<Bullet> create, int capacity)
        {
            this.create = create;
            for (int game = 0; game < GameCount; game++)
            {
                games[game] = new Bullet[LiveBullets];
                // One bullet's time is up in each frame.
                for (uint i = 0; i < LiveBullets; i++) games[game][i] = Fire(i + 1);
            }
        }

        public Bullet Get()
        {
            foreach (Bullet[] flying in games)
            {
                for (int i = 0; i < flying.Length; i++)
                {
                    if (flying[i].Fly(0.5f)) flying[i] = Fire(LiveBullets);
                }
            }
            return create();
        }

        public void Release(Bullet bullet) { }

        Bullet Fire(uint frames)
        {
            Bullet bullet = create();
            bullet.Launch(new Shot { Velocity = new Vec2(1, 1), Frames = frames });
            return bullet;
        }
    }
}
