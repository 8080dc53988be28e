import { Field, FileUpload } from '@grafana/ui';
import { assertSize } from '../../../core/base/size-limit';
import { RequestFailure } from '../../api/failure';

interface Props {
  label: string;
  accept: string;
  onChoose(file: File): void;
}

export function FileField({ label, accept, onChoose }: Props) {
  function take(input: HTMLInputElement) {
    const file = input.files?.[0];
    // A browser tells of no change when the same file is chosen again, and no longer reads one that was edited since.
    input.value = '';
    if (file) {
      onChoose(file);
    }
  }
  return (
    <Field noMargin label={label}>
      <div>
        <FileUpload showFileName accept={accept} onFileUpload={({ currentTarget }) => take(currentTarget)}>
          Choose a file
        </FileUpload>
      </div>
    </Field>
  );
}

/** A chosen file's text, without its byte order mark. */
export async function readText(file: File, maxBytes: number): Promise<string> {
  assertSize(file.name, file.size, maxBytes, (cause) => new RequestFailure('refused', `${cause}.`));
  // Unlike `file.text()`, a FileReader follows a byte order mark, so it reads the UTF-16 that PowerShell saves.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new RequestFailure('refused', `${file.name} could not be read. Choose it again.`));
    reader.readAsText(file);
  });
}
