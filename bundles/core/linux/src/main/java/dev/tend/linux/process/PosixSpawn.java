package dev.tend.linux.process;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.linux.libc.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * One call of posix_spawn. Unlike ProcessBuilder it gives the child its own session before the
 * program runs, so a terminal's Ctrl-C never reaches it, and it needs no helper program.
 */
final class PosixSpawn implements AutoCloseable {
  private static final int SET_DEFAULT_SIGNALS = 0x04;
  private static final int SET_SIGNAL_MASK = 0x08;
  private static final int SET_SESSION = 0x80;
  private static final int READ_WRITE = 2;
  private static final int MFD_CLOEXEC = 1;
  private static final int SIGCHLD = 17;
  private static final int ETXTBSY = 26;
  private static final int BUSY_ATTEMPTS = 50;
  private static final long BUSY_PAUSE_NANOS = 10_000_000;

  /** More than any of the C library's opaque types needs. */
  private static final int OPAQUE_SIZE = 512;

  private static final String CLOSE_FROM = "posix_spawn_file_actions_addclosefrom_np";

  private static final CFunction PWRITE = new CFunction("pwrite");
  private static final CFunction SPAWN = new CFunction("posix_spawn");
  private static final CFunction ACTIONS_INIT = new CFunction("posix_spawn_file_actions_init");
  private static final CFunction ACTIONS_END = new CFunction("posix_spawn_file_actions_destroy");
  private static final CFunction ADD_OPEN = new CFunction("posix_spawn_file_actions_addopen");
  private static final CFunction ADD_DUP2 = new CFunction("posix_spawn_file_actions_adddup2");
  private static final CFunction ATTRIBUTES_INIT = new CFunction("posix_spawnattr_init");
  private static final CFunction SET_FLAGS = new CFunction("posix_spawnattr_setflags");
  private static final CFunction SET_DEFAULTS = new CFunction("posix_spawnattr_setsigdefault");

  static {
    // If Tend's parent ignored SIGCHLD, the kernel would discard every exit status.
    new CFunction("signal").callInt(SIGCHLD, 0);
  }

  /** Functions that older C libraries lack. */
  private static final class Recent {
    static final CFunction ADD_CHDIR = new CFunction("posix_spawn_file_actions_addchdir_np");
    static final CFunction ADD_CLOSE_FROM = new CFunction(CLOSE_FROM);
    static final CFunction MEMFD_CREATE = new CFunction("memfd_create");
  }

  private final Arena arena;
  private final long actions;
  private int input = -1;

  @SuppressWarnings("MustBeClosedChecker") // The arena is closed with this object.
  PosixSpawn() throws Failure {
    if (Linker.nativeLinker().defaultLookup().find(CLOSE_FROM).isEmpty()) {
      throw new Failure("running commands needs glibc 2.34 or later");
    }
    arena = Arena.ofConfined();
    actions = opaque();
    ACTIONS_INIT.callInt(actions);
  }

  /** Gives the child one of our descriptors under the number {@code as}. */
  void pass(int descriptor, int as) throws Failure {
    require(ADD_DUP2.callInt(actions, descriptor, as));
  }

  void passNothing(int as) throws Failure {
    require(ADD_OPEN.callInt(actions, as, text("/dev/null"), READ_WRITE, 0));
  }

  /** The input is a file in memory: unlike a pipe, it needs no feeding and is never full. */
  void passInput(Bytes content) throws Failure {
    if (content.size() == 0) {
      passNothing(0);
      return;
    }
    input = Recent.MEMFD_CREATE.callInt(text("input"), MFD_CLOEXEC);
    require(Math.max(0, -input));
    long start = arena.allocateFrom(JAVA_BYTE, content.toArray()).address();
    for (int done = 0; done < content.size(); ) {
      int written = PWRITE.callInt(input, start + done, content.size() - done, done);
      require(Math.max(0, -written));
      done += written;
    }
    pass(input, 0);
  }

  void enter(Path folder) throws Failure {
    require(Recent.ADD_CHDIR.callInt(actions, text(folder.toString())));
  }

  /** Gives the child's process id once the program has replaced it. */
  int start(Path program, List<String> arguments, List<String> environment) throws Failure {
    require(Recent.ADD_CLOSE_FROM.callInt(actions, 3));
    long attributes = opaque();
    // Sigfillset leaves out glibc's own two signals, which the child would then ignore.
    long everySignal = arena.allocate(OPAQUE_SIZE, Long.BYTES).fill((byte) -1).address();
    ATTRIBUTES_INIT.callInt(attributes);
    SET_DEFAULTS.callInt(attributes, everySignal);
    require(SET_FLAGS.callInt(attributes, SET_DEFAULT_SIGNALS | SET_SIGNAL_MASK | SET_SESSION));
    MemorySegment pid = arena.allocate(JAVA_INT);
    long path = text(program.toString());
    long[] call = {pid.address(), path, actions, attributes, texts(arguments), texts(environment)};
    int errno = SPAWN.callInt(call);
    // A program that Tend has just written is still open in any child that is about to exec.
    for (int attempt = 1; errno == ETXTBSY && attempt < BUSY_ATTEMPTS; attempt++) {
      LockSupport.parkNanos(BUSY_PAUSE_NANOS);
      errno = SPAWN.callInt(call);
    }
    require(errno);
    return pid.get(JAVA_INT, 0);
  }

  @Override
  public void close() {
    input = OutputPipe.close(input);
    ACTIONS_END.callInt(actions);
    arena.close();
  }

  /** Throws unless the error number is zero. */
  static void require(int errno) throws Failure {
    if (errno == 0) {
      return;
    }
    throw new Failure(
        switch (errno) {
          // ENOENT cannot mean the program itself, which was found a moment ago.
          case 2 -> "its interpreter does not exist; check its #! line";
          case 7 -> "its arguments and variables are too long; the limit is 128 KiB for each";
          case 8 -> "it is not a program for this machine; a script needs a #! line";
          case 11 -> "the limit on processes is reached";
          case 12 -> "there is not enough memory";
          case 13 -> "permission denied";
          case 23, 24 -> "the limit on open files is reached; raise ulimit -n";
          case ETXTBSY -> "its file is open for writing";
          default -> "system error " + errno;
        });
  }

  private long opaque() {
    return arena.allocate(OPAQUE_SIZE, Long.BYTES).address();
  }

  private long text(String text) {
    return arena.allocateFrom(text).address();
  }

  private long texts(List<String> texts) {
    MemorySegment pointers = arena.allocate(JAVA_LONG, texts.size() + 1L);
    for (int i = 0; i < texts.size(); i++) {
      pointers.setAtIndex(JAVA_LONG, i, text(texts.get(i)));
    }
    return pointers.address();
  }
}
