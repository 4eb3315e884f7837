import logo from "../public/icon.svg?inline";

const PATHS = {
  grid: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  tag: "M4 4h8l8 8-8 8-8-8zM8.5 8.5h.01",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  copies: "M9 9h11v11H9zM5 15H4V4h11v1",
  dots: "M4 4v16h16M8 15h.01M10 12h.01M11 16h.01M16 6h.01M19 8h.01M16 10h.01",
  steps: "M3 19h5v-5h5V9h5V4h3",
  chart: "M4 4v16h16M7 7c6 0 8 3 12 9",
  paper: "M6 3h8l4 4v14H6zM9 12h6M9 16h6",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  course: "M2 9l10-5 10 5-10 5zM6 11v5c3 3 9 3 12 0v-5",
  disk: "M4 6c0-3 16-3 16 0s-16 3-16 0v12c0 3 16 3 16 0V6M4 12c0 3 16 3 16 0",
  folder: "M3 6h6l2 2h10v11H3z",
  picture: "M4 5h16v14H4zM4 16l5-5 7 8M15 9h.01",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  check: "M5 12l5 5 9-10",
  expand: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  why: "M8.5 9a3.5 3.5 0 1 1 5 3c-1 .6-1.5 1.5-1.5 2.5M12 19h.01",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick(event: MouseEvent): unknown;
  disabled?: boolean;
  pressed?: boolean;
  tabIndex?: number;
}

export function IconButton({ icon, label, pressed, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export function Logo() {
  return <img class="logo" src={logo} alt="" />;
}
