// What the scripted models say.

/** A seeded generator of whole numbers below its argument. */
export function random(seed = 1) {
  return below => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0
    return Math.floor((seed / 2 ** 32) * below)
  }
}

export function chant(count = 2000, fillers = ['好。', '（写）', '执行。']) {
  const pick = random()
  return Array.from({ length: count }, () => `${fillers[pick(fillers.length)]}\n`).join('')
}

export const englishChant = count => chant(count, ['OK.', 'Let me edit.', 'Now.', 'Go.'])

/** Sentences of made-up words that never repeat, at least `length` characters of them. */
export function prose(length, { chinese = false, seed = 1 } = {}) {
  const pick = random(seed)
  const letters = (count, first, range) =>
    String.fromCharCode(...Array.from({ length: count }, () => first + pick(range)))
  const word = chinese ? () => letters(2, 0x4e00, 3000) : () => letters(2 + pick(7), 97, 26)
  let text = ''
  while (text.length < length) {
    text +=
      Array.from({ length: 6 + pick(10) }, word).join(chinese ? '' : ' ') +
      (chinese ? '。' : '. ') +
      (pick(4) ? '' : '\n\n')
  }
  return text
}

export const FINDING = '超卖的根本原因是 stock_repo.go 先读库存再写回，两步之间没有加锁。'

export const THOUGHT = `用户说秒杀时库存变成了负数。我看了订单服务的日志，同一个商品在 30 毫秒内有两次扣减，两次读到的库存都是 1。
${FINDING}
可选的做法有三种：悲观锁、版本号，或者带条件的更新语句。悲观锁在热点商品上会排队，版本号要多加一列并且处理重试。
带条件的更新只需要改一条 SQL，影响行数为零就返回售罄。回补库存走的是另一条路径，本来就是加法。
测试方面，现有用例都是串行的，要补一个五十个协程同时下单的并发用例，断言最终库存不小于零。接下来我去改这个文件。

`

export const ANSWER = '已改为带条件的更新，并发下单不会再超卖。'
