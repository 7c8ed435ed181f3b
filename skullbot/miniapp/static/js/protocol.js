// The frames of skullbot/miniapp/protocol.py, which documents the fields.
// A field that has a default there is optional here.

/**
 * @typedef {"flower" | "skull" | "loan"} Face
 * @typedef {Face | "back" | "loan_back"} TileSide
 * @typedef {"lobby" | "placing" | "bidding" | "revealing" | "penalty" | "round_end"
 *   | "game_over"} TablePhase
 *
 * @typedef {{type: "auth", init_data: string, table?: string | null}} AuthFrame
 * @typedef {{type: "move", id: string}} MoveFrame
 * @typedef {{type: "action", id: string}} ActionFrame
 * @typedef {{type: "react", index: number}} ReactFrame
 * @typedef {{type: "visibility", visible: boolean}} VisibilityFrame
 * @typedef {{type: "ping"}} PingFrame
 * @typedef {AuthFrame | MoveFrame | ActionFrame | ReactFrame | VisibilityFrame
 *   | PingFrame} ClientFrame
 *
 * @typedef {{menu: string, close: string, cancel: string, options: string, reactions: string,
 *   reconnecting: string, more_bids: string, hand: string, stack: string, seat_summary: string,
 *   flower: string, skull: string, loan: string, gangs: string[]}} Strings
 * @typedef {{language: string, direction: "ltr" | "rtl", strings: Strings, reactions: string[],
 *   reaction_interval_seconds: number, tap_guard_seconds: number}} PageConfig
 *
 * @typedef {{started_at: number, deadline: number}} Timer
 * @typedef {{name: string, tile_count?: number, hand_count?: number, holds_loan?: boolean,
 *   stack?: TileSide[], shown?: Face[], wins?: number, bid?: number, status?: string,
 *   has_passed?: boolean, is_out?: boolean, is_leader?: boolean, is_awaited?: boolean,
 *   is_computer?: boolean, timer?: Timer}} PublicSeat
 * @typedef {{owner: number, face: Face}} FlippedTile
 * @typedef {{phase: TablePhase, heading: string, seats: PublicSeat[], subheading?: string,
 *   round?: number, placed_count?: number, bid?: number, bidder?: number, flips?: FlippedTile[],
 *   next_flip_owner?: number,
 *   outcome?: "success" | "failure", winner?: number, is_paused?: boolean, headline?: string,
 *   details?: string[], log?: string[]}} PublicTable
 *
 * @typedef {{id: string, kind: "place" | "bid" | "pass" | "flip" | "take" | "discard" | "lead",
 *   label: string, tile?: Face, value?: number}} MoveOption
 * @typedef {{id: string, label: string, style?: "default" | "primary" | "danger",
 *   area?: "dock" | "menu" | "back", selected?: boolean, confirmation?: string, url?: string,
 *   copy_text?: string, seat?: number}} Action
 * @typedef {{label: string, actions: Action[], description?: string}} OptionRow
 * @typedef {{kind: "coach" | "hint" | "secret" | "warning", text: string, move_id?: string}} Note
 * @typedef {{seat?: number, hand?: Face[], stack?: Face[], prompt_title?: string,
 *   prompt?: string, note?: Note}} Viewer
 *
 * @typedef {{title: string, subtitle?: string, rank?: string, gang?: number, cells?: string[],
 *   change?: number, is_highlighted?: boolean, action?: Action}} CardRow
 * @typedef {{label: string, values: number[], gang?: number,
 *   marked_indexes?: number[]}} ChartSeries
 * @typedef {{x_labels: string[], series: ChartSeries[], max_value: number, unit?: string,
 *   y_labels?: string[]}} Chart
 * @typedef {{heading?: string, chart?: Chart, rows?: CardRow[], lines?: string[]}} CardSection
 * @typedef {{title: string, subtitle?: string, art?: "logo" | "trophy", gang?: number,
 *   timer?: Timer, sections?: CardSection[], local_time?: number}} Card
 *
 * @typedef {{type: "view", now: number, moves: MoveOption[], route?: string,
 *   table?: PublicTable | null, viewer?: Viewer, card?: Card, actions?: Action[],
 *   options?: OptionRow[], config?: PageConfig}} ViewFrame
 * @typedef {{type: "error", code: string, message?: string}} ErrorFrame
 * @typedef {{type: "notice", message: string}} NoticeFrame
 * @typedef {{type: "reaction", seat: number, index: number}} ReactionFrame
 * @typedef {{type: "pong"}} PongFrame
 * @typedef {ViewFrame | ErrorFrame | NoticeFrame | ReactionFrame | PongFrame} ServerFrame
 */

export const CloseCode = { UNAUTHORIZED: 4401, TOO_MANY_SOCKETS: 4409 };
