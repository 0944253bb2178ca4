// What the program sends to the pages. src/design makes most of it.

interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

interface Box extends Point, Size {}

/** A fixation, with SVG paths around it. */
interface Gaze extends Point {
  fovea: string;
  rings: { degrees: number; path: string }[];
}

interface View {
  gaze: Gaze;
  url: string;
}

interface GridPage extends Size {
  kind: "grid";
  name: string;
  setup: string;
  model: string;
  seed: string;
  caveat: string;
  picture: string;
  views: View[];
}

interface Spread {
  mean: number;
  low: number;
  high: number;
}

interface ShapeMap {
  columns: number;
  rows: number;
  kept_share: number;
  shape: number[];
}

interface NamedBox extends Box {
  name: string;
}

interface Region extends NamedBox {
  eccentricity_degrees: number;
  shape: Spread | null;
  colour: Spread | null;
  contrast: number;
  map: ShapeMap | null;
}

interface Design extends Size {
  letter: string;
  name: string;
  setup: string;
  regions: Region[];
  gaze: Gaze;
  picture: string;
  glances: string[];
}

/** Each figure names the best design's letter, or is "too close to call". */
interface Verdict {
  region: string;
  shape: string | null;
  colour: string | null;
}

interface Findings {
  kind: "compare" | "logos";
  version: string;
  model: string;
  first_seed: string;
  seeds: number;
  kept_shape: number;
  logo_degrees?: number;
  caveat: string;
  verdicts: Verdict[];
  designs: Design[];
}

/** One line of a study's reply. */
interface StudyLine {
  done: number;
  total: number;
  findings?: Findings;
  csv?: string;
  error?: string;
}

interface Tool {
  version: string;
  models: { name: string; summary: string; is_slow: boolean }[];
  max_upload_mb: number;
  max_study_pictures: number;
  caveat: string;
}

/** Options as the command has them, without their dashes. */
type Query = [string, string][];

/** One tab of the tool. */
interface Panel {
  /** Takes files that were dropped or pasted, on or within `target`. */
  open(files: File[], target: Element | null): void;
  setActive?(isActive: boolean): void;
}
