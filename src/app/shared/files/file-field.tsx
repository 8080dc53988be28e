import { Field, FileUpload } from '@grafana/ui';

interface Props {
  label: string;
  accept: string;
  onChoose(file: File | undefined): void;
}

export function FileField({ label, accept, onChoose }: Props) {
  return (
    <Field noMargin label={label}>
      <div>
        <FileUpload
          showFileName
          accept={accept}
          onFileUpload={({ currentTarget }) => onChoose(currentTarget.files?.[0])}
        >
          Choose a file
        </FileUpload>
      </div>
    </Field>
  );
}
