import type { Frame, LivingActor, Picture, World, WorldMap } from "../protocol";
import { Crowd, Glide, type Pose } from "./motion";

const TRAIL_LENGTH = 90;

/** The last picture of one map, and everybody in it on their way. */
export class Scene {
  readonly glide = new Glide();
  /** One for each of the map's kinds; empty where the picture has densities. */
  crowds: Crowd[] = [];
  shown?: { world: World; map: WorldMap; frame: Frame; picture: Picture };
  /** The followed actor, while it lives on this map. */
  actor?: LivingActor;
  /** Where it has been; null where it jumped. */
  trail: (Pose | null)[] = [];
  private readonly followed = new Crowd();

  take(frame: Frame, world: World, now: number): void {
    const { picture, status, actor } = frame.head;
    const map = picture && world.maps[picture.map];
    if (!picture || !map) return;
    const progress = this.glide.progress(now);
    this.glide.begin(now, status.tick, status.paused);
    const reach = Math.min(this.glide.reach, Math.min(map.width, map.height) / 2);
    this.crowds = picture.kinds.map((kind, i) => {
      const crowd = this.crowds[i] ?? new Crowd();
      if (!("ids" in kind)) return new Crowd();
      crowd.read(frame, kind, picture.box, progress, reach);
      return crowd;
    });
    this.shown = { world, map, frame, picture };
    this.follow(actor?.alive && actor.place?.map === picture.map ? actor : undefined, progress, reach);
  }

  get isCrowded(): boolean {
    return this.shown?.picture.kinds.some((kind) => "densities" in kind) ?? false;
  }

  followedPose(now: number): Pose | undefined {
    return this.actor && this.followed.poseOf(0, this.glide.progress(now));
  }

  /** The id of whoever is nearest to a place, if within `reach` cells. */
  nearest(x: number, y: number, reach: number, now: number, isWanted = (_id: number) => true): number | undefined {
    const progress = this.glide.progress(now);
    let found: number | undefined;
    let least = reach;
    for (const crowd of this.crowds) {
      for (let i = 0; i < crowd.ids.length; i++) {
        const pose = crowd.poseOf(i, progress);
        const distance = Math.hypot(pose.x - x, pose.y - y);
        const id = distance < least ? this.shown?.frame.wholeId(crowd.ids[i] ?? 0) : undefined;
        if (id !== undefined && isWanted(id)) [found, least] = [id, distance];
      }
    }
    return found;
  }

  private follow(actor: LivingActor | undefined, progress: number, reach: number): void {
    if (actor?.id !== this.actor?.id) this.trail = [];
    this.actor = actor;
    if (!actor?.place) return;
    const goal = { ...actor.place, heading: (actor.place.heading * Math.PI) / 180 };
    this.followed.head([actor.id], () => goal, [], progress, reach);
    const from = this.followed.poseOf(0, 0);
    const last = this.trail.at(-1);
    const step = last ? Math.hypot(from.x - last.x, from.y - last.y) : 1;
    if (step > 0) this.trail = [...this.trail, ...(step > reach ? [null] : []), from].slice(-TRAIL_LENGTH);
  }
}
