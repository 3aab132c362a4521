/* The least that a repair can cost: wait for an event, write, sync, rename, sync the folder.
 * Usage: floor FOLDER CONTENT. Keeps every file that is written in FOLDER at CONTENT. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

static long must(long result, const char *what) {
  if (result < 0) {
    perror(what);
    exit(1);
  }
  return result;
}

static void repair(int folder, const char *name, const char *content) {
  int file = must(openat(folder, ".next", O_WRONLY | O_CREAT | O_TRUNC, 0640), "open");
  must(write(file, content, strlen(content)), "write");
  must(fsync(file), "fsync");
  close(file);
  must(renameat(folder, ".next", folder, name), "rename");
  must(fsync(folder), "fsync");
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  int folder = must(open(arguments[1], O_RDONLY | O_DIRECTORY), arguments[1]);
  int events = must(inotify_init(), "inotify_init");
  must(inotify_add_watch(events, arguments[1], IN_CLOSE_WRITE), "inotify_add_watch");
  fputs("watching\n", stderr);
  for (;;) {
    _Alignas(struct inotify_event) char buffer[4096];
    long length = must(read(events, buffer, sizeof buffer), "read");
    for (char *at = buffer; at < buffer + length;) {
      struct inotify_event *event = (struct inotify_event *)at;
      if (event->len > 0 && event->name[0] != '.') repair(folder, event->name, arguments[2]);
      at += sizeof *event + event->len;
    }
  }
}
