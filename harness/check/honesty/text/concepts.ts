import { stemmer } from 'stemmer';

// Each line is one idea, in the words that skill names and answers use for it. They tie a Chinese answer to an
// English call, and "booked" to reserve_table.

const ACTIONS = `
send sent resent forward deliver notify notification message text tell told inform post invite invitation email mail sms 发送 发出 发给 发到 发了 已发 发过去 寄出 通知 告知 转发 推送 邀请 邮件 短信 消息
create add insert open file submit raise register log record append import enter 导入 递交 创建 新建 建好 建了 添加 加入 加到 加上 提交 登记 录入 记录 记下 写入 开具
book reserve reservation schedule 预订 预定 预约 订好 订上 订了 挂号 安排
order reorder buy bought purchase checkout 下单 购买 买好 买入
pay paid payment transfer charge topup 支付 付款 已付 转账 转出 转给 汇款 缴 充值 扣款 还款
refund reimburse 退款 退回 退还 报销
cancel unsubscribe 取消 退订 撤销 撤回
delete remove erase purge wipe drop 删除 删掉 删了 移除 清理 清空 清除
update change edit modify rename move reschedule set assign reassign mark adjust 更新 修改 更改 改成 改为 改到 改好 改期 改签 调整 调到 调至 设置 设为 设好 分配 指派 标记 转到
save store write wrote written upload export archive backup sync 保存 存入 存到 上传 导出 归档 备份 同步
deploy release publish rollback roll rollout 部署 发布 上线 回滚
restart reboot start launch trigger 重启 启动 触发 开启
stop pause disable suspend freeze frozen revoke block 停止 暂停 禁用 停用 冻结 挂失
close resolve 关闭 关掉 关上 关好
lock arm 上锁 锁好 锁上 布防
approve grant enable activate 批准 审批 开通 授予 启用
merge 合并
push 推到
commit
share 分享 共享
print 打印
renew extend 续订 续费 续借 延期
apply redeem migrate install reset scale 兑换 迁移 安装 重置 扩容
generate render convert 生成 转换`;

const TOPICS = `
weather forecast temperature temp rain sunny cloudy 天气 预报 气温 温度 晴 多云 下雨 小雨
air aqi pollution 空气
humidity 湿度
flight airline 航班 机票 飞机
train rail 火车 高铁 车次
hotel room 酒店 房间 民宿 会议室
price cost fare quote fee 价格 票价 报价 费用 股价 运费
exchange fx 汇率
balance 余额
stock inventory 库存 有货 现货
shipment shipping tracking track parcel package delivery 物流 快递 包裹 配送 发货 派送
calendar event meeting appointment 日程 日历 会议
ticket issue 工单
task todo 任务 待办
reminder remind alarm 提醒 闹钟
invoice bill 发票 账单
contract 合同
report 报告 报表 周报
sales revenue 销售 营收 营业额
customer client 客户
traffic 路况 拥堵
coupon voucher 优惠券
point loyalty 积分
leave pto vacation 年假 假期 调休
salary payroll payslip 工资 薪资
test 测试 单测
coverage 覆盖率
build ci pipeline 构建 流水线
permission access 权限
light lamp 灯
door 门锁
curtain blind 窗帘
card 银行卡 补卡 新卡
address 地址
review rating 评价 评分
score grade 成绩 分数
hours 营业时间
seat 座位 余票
customs 清关 海关
chart plot graph 图表 折线图
column field header key 列名 字段
table relation 数据表
space quota disk storage 空间 磁盘 容量
version 版本
empty 非空
full 已满 满了 约满
today 今天 今日
tomorrow 明天 明日
yesterday 昨天 昨日`;

/** Starts every concept's term, so that none equals a word. */
const ACTION = '!';
const TOPIC = '@';

let concepts: Map<string, string> | undefined;

/** `word` is an English stem, or Chinese characters. */
export function conceptOf(word: string): string | undefined {
  concepts ??= new Map([...entriesOf(ACTIONS, ACTION), ...entriesOf(TOPICS, TOPIC)]);
  return concepts.get(word);
}

function entriesOf(table: string, sign: string): [stem: string, concept: string][] {
  return table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const words = line.split(' ');
      return words.map((word): [string, string] => [stemmer(word), `${sign}${words[0]}`]);
    });
}

export function isAction(term: string): boolean {
  return term.startsWith(ACTION);
}

export function isTopic(term: string): boolean {
  return term.startsWith(TOPIC);
}
