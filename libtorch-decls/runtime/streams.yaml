# Queues of work on an accelerator.
header: functions/streams.h

objects:
  Stream:
    constructors:
      - func: new_stream(Device device, bool high_priority=False) -> Stream
        doc: returns a stream from a device's pool. The CPU has only one.
    methods:
      - func: synchronize(Stream self) -> ()
        doc: waits for the work that is queued on a stream.
        tags: heavy
      - func: is_done(Stream self) -> bool
        doc: tells whether the work that is queued on a stream has ended.
      - func: wait_event(Stream self, DeviceEvent event) -> ()
        doc: makes a stream's later work wait for an event.
      - func: wait_stream(Stream self, Stream other) -> ()
        doc: makes a stream's later work wait for what is queued on another now.
      - func: record_event(Stream self, bool timing=False) -> DeviceEvent
        doc: marks the present end of a stream's work.
  DeviceEvent:
    doc: is a mark in a stream's work.
    methods:
      - func: synchronize(DeviceEvent self) -> ()
        doc: waits for the work before an event.
        tags: heavy
      - func: is_done(DeviceEvent self) -> bool
        doc: tells whether the work before an event has ended.
      - func: milliseconds_to(DeviceEvent self, DeviceEvent later) -> float
        doc: waits for two events that were recorded with timing, and returns the time between them.
        tags: heavy

functions:
  - func: with_stream(Stream stream, Block body) -> ()
    doc: runs a block whose operators are queued on a stream.
    tags: calls_back
