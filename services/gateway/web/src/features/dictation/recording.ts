const LONGEST_MS = 10 * 60_000;

export interface Recording {
  stop: () => void;
  /** Settles once it has been stopped, has reached its limit, or has lost its microphone. */
  file: Promise<File>;
}

export async function record(): Promise<Recording> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 48_000 });
  const stop = () => recorder.stop();
  const limit = setTimeout(stop, LONGEST_MS);
  const file = new Promise<File>((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      clearTimeout(limit);
      for (const track of stream.getTracks()) track.stop();
      resolve(new File([data], "speech", { type: data.type }));
    };
  });
  recorder.start();
  return { stop, file };
}
