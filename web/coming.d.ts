// Fields that the client already reads. They leave this file once messages.d.ts has them.

declare namespace Wire {
  interface Player {
    team?: number | null;
  }
  interface RoomView {
    room_clock?: boolean;
  }
}
