package dev.tend.linux.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.linux.libc.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * One inotify instance, and the thread that reads it. The thread also polls the mount table, since
 * inotify reports no mounts. It is not thread-safe.
 */
final class Inotify implements Runnable {
  static final int MODIFY = 0x2;
  static final int ATTRIB = 0x4;
  static final int CLOSE_WRITE = 0x8;
  static final int MOVED_FROM = 0x40;
  static final int MOVED_TO = 0x80;
  static final int CREATE = 0x100;
  static final int DELETE = 0x200;
  static final int OVERFLOW = 0x4000;
  static final int IGNORED = 0x8000;
  static final int ONLY_FOLDER = 0x100_0000;
  static final int IS_FOLDER = 0x4000_0000;

  /** The events by which a name comes to mean something else. */
  static final int NAMES = MOVED_FROM | MOVED_TO | CREATE | DELETE;

  private static final int DONT_FOLLOW = 0x200_0000;
  private static final int EXCLUDE_UNLINKED = 0x400_0000;
  private static final int MASK_ADD = 0x2000_0000;
  private static final int CLOEXEC = 0x80000;
  private static final int NONBLOCK = 0x800;
  private static final short POLLIN = 1;
  private static final short POLLPRI = 2;
  private static final int POLLFD_SIZE = 8;
  private static final int REVENTS = 6;
  private static final int BUFFER_SIZE = 64 << 10;

  private static final CFunction INIT = new CFunction("inotify_init1");
  private static final CFunction ADD_WATCH = new CFunction("inotify_add_watch");
  private static final CFunction RM_WATCH = new CFunction("inotify_rm_watch");
  private static final CFunction EVENTFD = new CFunction("eventfd");
  private static final CFunction EVENTFD_WRITE = new CFunction("eventfd_write");
  private static final CFunction OPEN = new CFunction("open");
  private static final CFunction POLL = new CFunction("poll");
  private static final CFunction READ = new CFunction("read");
  private static final CFunction CLOSE = new CFunction("close");

  /** The name is empty when the event is about the watched thing itself. */
  record Event(int descriptor, int mask, String name) {}

  /** Called on the reading thread. */
  interface Listener {
    void onEvents(boolean mountsChanged, List<Event> events);
  }

  private final Listener listener;
  private int instance = -1;
  private int stop = -1;
  private int mounts = -1;

  Inotify(Listener listener) {
    this.listener = listener;
  }

  /** Adds to the events watched at a path. Gives the watch descriptor, or minus errno. */
  int add(String path, int mask) {
    int error = instance < 0 ? start() : 0;
    if (error < 0) {
      return error;
    }
    try (Arena arena = Arena.ofConfined()) {
      int flags = mask | DONT_FOLLOW | EXCLUDE_UNLINKED | MASK_ADD;
      return ADD_WATCH.callInt(instance, arena.allocateFrom(path).address(), flags);
    }
  }

  void remove(int descriptor) {
    RM_WATCH.callInt(instance, descriptor);
  }

  /** Does not wait, since the kernel takes several milliseconds to free an instance. */
  void close() {
    if (instance >= 0) {
      EVENTFD_WRITE.callInt(stop, 1);
    }
  }

  private int start() {
    stop = EVENTFD.callInt(0, CLOEXEC);
    if (stop < 0) {
      return stop;
    }
    instance = INIT.callInt(CLOEXEC | NONBLOCK);
    if (instance < 0) {
      CLOSE.callInt(stop);
      return instance;
    }
    try (Arena arena = Arena.ofConfined()) {
      // Without /proc this is negative, and poll() skips it.
      mounts = OPEN.callInt(arena.allocateFrom(MountPoints.TABLE).address(), CLOEXEC);
    }
    Thread.ofPlatform().daemon().name("tend-inotify").start(this);
    return 0;
  }

  @Override
  public void run() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(BUFFER_SIZE, Long.BYTES);
      ByteBuffer bytes = buffer.asByteBuffer().order(ByteOrder.nativeOrder());
      MemorySegment polled = arena.allocate(3 * POLLFD_SIZE, Long.BYTES);
      ByteBuffer ready = polled.asByteBuffer().order(ByteOrder.nativeOrder());
      ready.putInt(stop).putShort(POLLIN).putShort((short) 0);
      ready.putInt(mounts).putShort(POLLPRI).putShort((short) 0);
      ready.putInt(instance).putShort(POLLIN).putShort((short) 0);
      while (true) {
        if (POLL.callInt(polled.address(), 3, -1) <= 0) {
          continue;
        }
        if (ready.getShort(REVENTS) != 0) {
          return;
        }
        boolean mountsChanged = ready.getShort(POLLFD_SIZE + REVENTS) != 0;
        int length = Math.max(0, READ.callInt(instance, buffer.address(), BUFFER_SIZE));
        listener.onEvents(mountsChanged, parse(bytes.clear().limit(length)));
      }
    } finally {
      CLOSE.callInt(stop);
      CLOSE.callInt(mounts);
      CLOSE.callInt(instance);
    }
  }

  private static List<Event> parse(ByteBuffer bytes) {
    List<Event> events = new ArrayList<>();
    while (bytes.hasRemaining()) {
      int descriptor = bytes.getInt();
      int mask = bytes.getInt();
      bytes.getInt(); // The cookie that pairs the halves of a rename.
      byte[] padded = new byte[bytes.getInt()];
      bytes.get(padded);
      String name = new String(padded, UTF_8).replace("\0", "");
      events.add(new Event(descriptor, mask, name));
    }
    return events;
  }
}
